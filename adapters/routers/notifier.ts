import { routerAdapter } from './adapter'

export const notifier = routerAdapter({
  id: 'notifier',
  label: 'Notifier',
  purpose: 'Sends messages on a schedule, and for each line that a watched command prints.',
  description: 'Sends scheduled messages. It takes no mail.',
  natures: ['absent'],
  powers: [],
  pairs: null,
  schedules: true,
  secret: null,
  options: [],
})

import { CONSOLE } from '#shared/host'

// Who may say and read what on the relay. Each subject ends with the machine that may publish it.

export const SUBJECTS = {
  mail: (to: string, from: string): string => `mail.${to}.${from}`,
  roll: (from: string): string => `roll.${from}`,
  job: (host: string, worker: string): string => `job.${host}.${worker}.${CONSOLE}`,
  news: (from: string): string => `news.${from}`,
  /** No stream keeps these, so one that is heard is fresh. */
  beat: (from: string): string => `beat.${from}`,
}

export const STREAMS = {
  mail: 'MAIL',
  rolls: 'ROLLS',
  news: 'NEWS',
  jobs: (host: string): string => `JOBS_${host}`,
}

export const inboxOf = (user: string): string => `_INBOX_${user}`

export function originOf(subject: string): string {
  return subject.slice(subject.lastIndexOf('.') + 1)
}

export function permissionsOf(name: string): Record<'publish' | 'subscribe', { allow: string[] }> {
  const reading = (stream: string, consumer: string): string[] => [
    `$JS.API.CONSUMER.INFO.${stream}.${consumer}`,
    `$JS.API.CONSUMER.MSG.NEXT.${stream}.${consumer}`,
    `$JS.ACK.${stream}.${consumer}.>`,
  ]
  const jobs = STREAMS.jobs(name)
  const publish = [
    SUBJECTS.mail('*', name),
    SUBJECTS.roll(name),
    SUBJECTS.news(name),
    SUBJECTS.beat(name),
    ...reading(STREAMS.mail, name),
    ...reading(STREAMS.rolls, name),
    ...reading(jobs, '*'),
    `$JS.API.CONSUMER.CREATE.${jobs}.>`,
  ]
  const subscribe = [`${inboxOf(name)}.>`]
  if (name === CONSOLE) {
    publish.push(SUBJECTS.job('*', '*'), '$JS.API.CONSUMER.LIST.*', ...reading(STREAMS.news, name))
    subscribe.push(SUBJECTS.beat('*'))
  }
  return { publish: { allow: publish }, subscribe: { allow: subscribe } }
}

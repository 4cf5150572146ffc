import { closeDialog, openDialog } from '../state/view'

export const PAGES = [
  { value: 'general', label: 'General' },
  { value: 'fleet', label: 'Fleet' },
  { value: 'presets', label: 'Presets' },
  { value: 'hosts', label: 'Hosts' },
  { value: 'routers', label: 'Routers' },
  { value: 'schedules', label: 'Schedules' },
] as const
export type SettingsPage = (typeof PAGES)[number]['value']

/** Shows the outcome of a change in the dialog. */
export type Report = (change: Promise<unknown>) => void

/** One dialog is open at a time, so one that Settings opened brings it back. */
export function backTo(page: SettingsPage | undefined): () => void {
  return page ? () => openDialog({ type: 'settings', page }) : closeDialog
}

import type { Router } from '../server/router'
import type { SettingsFile } from './settings-file'

export function serveSettings(router: Router, settings: SettingsFile): void {
  settings.on('changed', (current) => router.broadcast('settings.changed', current))
  router.handle('settings.get', () => settings.current)
  router.handle('settings.update', (changes) => settings.update(changes))
}

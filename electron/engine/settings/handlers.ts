import type { Hub } from '../server/hub'
import type { SettingsFile } from './settings-file'

export function serveSettings(hub: Hub, settings: SettingsFile): void {
  settings.on('changed', (current) => hub.broadcast('settings.changed', current))
  hub.handle('settings.get', () => settings.current)
  hub.handle('settings.update', (changes) => settings.update(changes))
}

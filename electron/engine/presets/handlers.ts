import { isBuiltIn, presetNamed, requireSound } from '#shared/preset'
import { Refusal } from '#shared/refusal'
import { UNBOUND } from '#shared/tier'
import type { Core } from '../core'
import { editJsonFile } from '../files/json-file'
import { checkBinding, checkDefault, checkPreset, readCatalog } from './catalog'
import { readItems, removeItem, saveItem } from './items'

/** The files are read at each call, so an edit by hand needs no watching. */
export function servePresets({ hub, home }: Pick<Core, 'hub' | 'home'>): void {
  const catalog = (): ReturnType<typeof readCatalog> => readCatalog(home.presets)
  const announced = <T>(result: T): T => {
    hub.broadcast('presets.changed', {})
    return result
  }
  const edit = (keys: string[], value: unknown): ReturnType<typeof readCatalog> => {
    editJsonFile(home.presets, keys, value)
    return announced(catalog())
  }

  hub.handle('preset.list', catalog)
  hub.handle('preset.save', ({ preset }) => {
    const { name, ...written } = preset
    checkPreset(preset)
    const before = catalog()
    requireSound(before)
    if (before.default === name) checkDefault(preset)
    return edit(['presets', name], written)
  })
  hub.handle('preset.remove', ({ name }) => {
    const before = catalog()
    const broken = before.problems.some(({ about }) => about === `presets.${name}`)
    if (!broken && isBuiltIn(presetNamed(before, name).name))
      throw new Refusal('invalid', `${name} is built in, and cannot be removed.`)
    if (before.default === name) editJsonFile(home.presets, ['default'], undefined)
    return edit(['presets', name], undefined)
  })
  hub.handle('preset.makeDefault', ({ name }) => {
    checkDefault(presetNamed(catalog(), name))
    return edit(['default'], name)
  })
  hub.handle('tier.bind', ({ runtime, tier, binding }) => {
    checkBinding(runtime, binding ?? UNBOUND)
    return edit(['tiers', runtime, tier], binding ?? undefined)
  })

  hub.handle('item.list', () => readItems(home.library))
  hub.handle('item.save', ({ item, replace = false }) => {
    saveItem(home.library, item, replace)
    return announced(readItems(home.library))
  })
  hub.handle('item.remove', ({ name }) => {
    removeItem(home.library, name)
    return announced(readItems(home.library))
  })
}

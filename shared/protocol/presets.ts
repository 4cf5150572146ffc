import { z } from 'zod'
import { ItemShelf, LibraryItem } from '../library-item'
import { Catalog, Preset } from '../preset'
import { Binding, Tier } from '../tier'
import { None, OneName, owner } from './declare'

export const presetCommands = {
  'preset.list': owner(None, Catalog),
  /** Adds one, or replaces the owner's own of that name. */
  'preset.save': owner(z.object({ preset: Preset }), Catalog),
  'preset.remove': owner(OneName, Catalog),
  'preset.makeDefault': owner(OneName, Catalog),
  /** Null goes back to the built-in binding. Peers keep what they were given. */
  'tier.bind': owner(
    z.object({ runtime: z.string(), tier: Tier, binding: Binding.nullable() }),
    Catalog,
  ),

  'item.list': owner(None, ItemShelf),
  /** Without `replace`, a name that is taken is a conflict. */
  'item.save': owner(z.object({ item: LibraryItem, replace: z.boolean().optional() }), ItemShelf),
  /** Peers keep their copies. */
  'item.remove': owner(OneName, ItemShelf),
} as const

export const presetEvents = {
  /** A preset, a tier or a library item was changed through Muster. */
  'presets.changed': None,
} as const

import type { ItemShelf } from '#shared/library-item'
import type { Catalog } from '#shared/preset'
import { type Answer, useQuery } from '../state/query'

const FOLLOW = { on: 'presets.changed' } as const

export function useCatalog(): Answer<Catalog> {
  return useQuery('catalog', (client) => client.call('preset.list', {}), FOLLOW)
}

export function useShelf(): ItemShelf | undefined {
  return useQuery('shelf', (client) => client.call('item.list', {}), FOLLOW).value
}

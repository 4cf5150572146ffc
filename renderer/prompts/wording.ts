import type { Layer, Scope } from '#shared/prompt/files'

export const LAYER_LABELS: Record<Layer, string> = {
  identity: 'Identity',
  doctrine: 'Doctrine',
  peers: 'Known peers',
  domains: 'Domains',
  fragments: 'Fragments',
}

export const SCOPE_LABELS: Record<Scope, string> = {
  global: 'global',
  folder: 'folder',
  peer: 'own',
  library: 'library',
}

export const SCOPE_NAMES: Record<Scope, string> = {
  global: 'the global scope',
  folder: 'the folder’s scope',
  peer: 'the peer’s own scope',
  library: 'the library',
}

/** Whom a file in this scope reaches. */
export function reachOf(scope: Scope, peerName = 'this peer'): string {
  return {
    global: 'every peer',
    folder: 'peers in this folder',
    peer: `only ${peerName}`,
    library: 'no peer, until it is used',
  }[scope]
}

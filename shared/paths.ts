export function withTilde(path: string, home: string): string {
  const inside = home.length > 1 && (path === home || path.startsWith(`${home}/`))
  return inside ? `~${path.slice(home.length)}` : path
}

export function withoutTilde(path: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? `${home}${path.slice(1)}` : path
}

/** The folder itself counts. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`)
}

/** A path outside the folder stays whole, so that it stands out. */
export function relativeTo(folder: string, path: string): string {
  return path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path
}

export function lastSegments(path: string, count: number): string {
  return path.split('/').filter(Boolean).slice(-count).join('/') || '/'
}

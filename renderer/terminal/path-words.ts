import { shellWord } from '#shared/shell'

/** Paths as a terminal types them for a drop: safe in a shell, and with a space to go on after. */
export function pathWords(paths: string[]): string {
  return paths.map((path) => `${quote(path)} `).join('')
}

function quote(path: string): string {
  return /^[\p{L}\p{N}_./@+-]+$/u.test(path) ? path : shellWord(path)
}

const FOLD_LINES = 24
const FOLD_CHARACTERS = 2000

interface Fold {
  shown: string
  hiddenLines: number
  hiddenCharacters: number
}

/** The start of a long text and the size of the rest. Null where folding would save little. */
export function fold(text: string): Fold | null {
  const lines = text.replace(/\n$/, '').split('\n')
  if (lines.length <= FOLD_LINES * 1.5 && text.length <= FOLD_CHARACTERS * 1.5) return null
  const shown = lines
    .slice(0, FOLD_LINES)
    .join('\n')
    .slice(0, FOLD_CHARACTERS)
    .replace(/\p{Cs}$/u, '')
  return {
    shown,
    hiddenLines: lines.length - shown.split('\n').length,
    hiddenCharacters: text.length - shown.length,
  }
}

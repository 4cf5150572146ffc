export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`
}

/** A validation message, which starts in lowercase, as it reads beside a field. */
export function asSentence(message: string): string {
  return `${capitalized(message)}.`
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

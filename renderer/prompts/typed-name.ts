import { nameProblem, type Scope } from '#shared/prompt/files'

/** The file name that the owner means, who may leave out its ending, and what is wrong with it. */
export function readTypedName(typed: string, scope: Scope): { name: string; fault: string | null } {
  const text = typed.trim()
  const name = /\.md$/i.test(text) ? text : `${text}.md`
  return { name, fault: text ? nameProblem(name, scope) : 'it needs a name' }
}

import { plainRows } from '../screen'

/** Claude's own dialog for a command. It says why Claude asks, which the hook is not told. */
export interface PermissionDialog {
  /** The command as drawn. */
  shown: string
  /** Its first rows are off the screen. */
  cutOff: boolean
  /** Claude's reasons for asking, if it gives any. */
  reasons: string[]
  /** Until Claude denies the request by itself. */
  secondsLeft: number | null
}

/** Commands and replies are indented, so neither can draw this. */
const DIVIDER = /^╌{8,}$/
const QUESTION = ' Do you want to proceed?'
const COUNTDOWN = /⚠ Claude Code will automatically block this request in (\d+):(\d\d).*$/s
/** A reason of several rows has a bar before each. */
const BAR = /^ │ ?/

export function readPermissionDialog(screen: string): PermissionDialog | null {
  const rows = plainRows(screen)
  const divider = rows.findLastIndex((row) => DIVIDER.test(row))
  const question = rows.indexOf(QUESTION, divider)
  if (divider < 0 || question < 0) return null
  const above = rows.slice(0, divider)
  const top = above.findLastIndex((row) => DIVIDER.test(row))
  const remarks = rows.slice(divider + 1, question).join('\n')
  const [, minutes, seconds] = COUNTDOWN.exec(remarks) ?? []
  return {
    shown: above.slice(top + 1).join('\n'),
    cutOff: top < 0,
    reasons: joinBarred(remarks.replace(COUNTDOWN, '').split('\n')),
    secondsLeft: minutes ? Number(minutes) * 60 + Number(seconds) : null,
  }
}

export function showsCommand({ shown, cutOff }: PermissionDialog, command: string): boolean {
  const squash = (text: string): string => text.replace(/[\s│]/g, '')
  const [drawn, whole] = [squash(shown), squash(command)]
  return drawn === whole || (cutOff && drawn !== '' && whole.endsWith(drawn))
}

function joinBarred(rows: string[]): string[] {
  const reasons: string[] = []
  for (const [index, row] of rows.entries()) {
    const text = row.replace(BAR, '').trim()
    if (BAR.test(row) && BAR.test(rows[index - 1] ?? '')) reasons.push(`${reasons.pop()} ${text}`)
    else if (text) reasons.push(text)
  }
  return reasons
}

import { z } from 'zod'

export const PaneSize = z.object({
  cols: z.number().int().min(1).max(1000),
  rows: z.number().int().min(1).max(500),
})
export type PaneSize = z.infer<typeof PaneSize>

/** Agents' interfaces break below this, so a smaller view scales or crops instead. */
export const MIN_PANE: PaneSize = { cols: 80, rows: 24 }

/** The lines of scrollback that tmux keeps for each peer. */
export const HISTORY_LINES = 5000

export const MAX_PASTE_CHARS = 4 * 1024 * 1024

/** Which view asks for a size. An attached terminal outranks both, and `focus` outranks `tile`. */
export const SizeRank = z.enum(['tile', 'focus'])
export type SizeRank = z.infer<typeof SizeRank>

/** A program to run on a terminal of the caller's own. */
export const TerminalCommand = z.object({
  argv: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
})
export type TerminalCommand = z.infer<typeof TerminalCommand>

import { z } from 'zod'

export const SIDEBAR_WIDTH = { min: 168, max: 360 }
export const APPROVALS_WIDTH = { min: 280, max: 720 }

/** In the order of the top bar. `app/top-tabs.ts` says what each one shows. */
export const TopTab = z.enum(['fleet', 'approvals', 'prompts', 'mail', 'desk', 'activity'])
export type TopTab = z.infer<typeof TopTab>

const within = ({ min, max }: { min: number; max: number }): z.ZodNumber =>
  z.number().min(min).max(max)

/** Each field falls back alone, so one bad value does not cost the owner the rest. */
const Layout = z.object({
  topTab: TopTab.catch('fleet'),
  mode: z.enum(['grid', 'list']).catch('grid'),
  sidebarOpen: z.boolean().catch(true),
  sidebarWidth: within(SIDEBAR_WIDTH).catch(216),
  approvalsOpen: z.boolean().catch(true),
  approvalsWidth: within(APPROVALS_WIDTH).catch(328),
  /** Keys of the sidebar's folded groups. */
  folded: z.array(z.string()).catch([]),
  /** The id of the peer that keys and the palette act on. */
  current: z.string().nullable().catch(null),
  /** Whether the current peer fills the window. */
  zoomed: z.boolean().catch(false),
  /** The id of the peer whose prompt the composer shows, or null for the global scope. */
  promptPeer: z.string().nullable().catch(null),
  /** The path of the file in the composer's editor, or the name of a generated layer. */
  promptSource: z.string().nullable().catch(null),
  /** The time of the latest notice shown, since the engine repeats them at each connection. */
  noticedAt: z.number().catch(0),
})
export type Layout = z.infer<typeof Layout>

export function parseLayout(saved: string | null): Layout {
  try {
    return Layout.parse(JSON.parse(saved ?? '{}'))
  } catch {
    return Layout.parse({})
  }
}

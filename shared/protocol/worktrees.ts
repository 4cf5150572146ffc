import { z } from 'zod'
import { AbsolutePath, FlagValue, filled, word } from '../words'
import { Changes, SetupScript, Worktree } from '../worktree'
import { Done, None, OnePeer, owner } from './declare'

/** With a `revision`, nothing is done unless the changes are still those. */
const Seen = OnePeer.extend({ revision: z.string().optional() })

export const worktreeCommands = {
  'worktree.list': owner(None, z.array(Worktree.extend({ peers: z.array(z.string()) }))),
  /** The set-up script of a main checkout. */
  'worktree.script': owner(z.object({ repository: AbsolutePath }), SetupScript.nullable()),
  /** Only one that Muster made, that is no peer's, and whose work is all committed and merged. */
  'worktree.remove': owner(z.object({ path: AbsolutePath }), Done),

  'changes.get': owner(OnePeer, Changes),
  /** All of them, new files too. */
  'changes.commit': owner(
    Seen.extend({ message: filled(20_000) }),
    z.object({ commit: z.string() }),
  ),
  /** A conflict is refused, and changes nothing. */
  'changes.merge': owner(
    Seen.extend({ into: FlagValue.optional() }),
    z.object({ commit: z.string(), into: z.string() }),
  ),
  /** Never forced. */
  'changes.push': owner(Seen, z.object({ remote: z.string(), branch: z.string() })),
  'changes.pullRequest': owner(
    Seen.extend({ title: word(256).optional(), body: word(65_536).optional() }),
    z.object({ url: z.string() }),
  ),
} as const

export const worktreeEvents = {
  /** What a set-up script prints. Only the connection whose `peer.add` runs it gets this. */
  'worktree.output': z.object({ text: z.string() }),
} as const

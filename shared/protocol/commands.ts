import { z } from 'zod'
import { Approval, Decision, Surface } from '../approval'
import { AuditQuery } from '../audit'
import { WorkspaceChoice } from '../host'
import { ImportChoice, ImportPlan, LaunchEnvReview } from '../iapeer'
import { MessageBody } from '../message'
import { HISTORY_LINES, MAX_PASTE_CHARS, PaneSize, SizeRank, TerminalCommand } from '../pane'
import { Peer, PeerConfig, PeerId, PeerName } from '../peer'
import { Preflight } from '../preflight'
import { ChangeReport, Draft, PromptChange, Version } from '../prompt/change'
import { PromptFile } from '../prompt/files'
import { PromptSources } from '../prompt/sources'
import { Rule, RuleDraft, RulePreview, RuleProposal } from '../rule'
import { Control, Installation } from '../runtime'
import { Settings } from '../settings'
import { word } from '../words'
import { WorktreeOrder } from '../worktree'
import { activityCommands } from './activity'
import { callableBy, Done, granted, None, OneId, OnePeer, owner, ownerOrPeer } from './declare'
import { deskCommands } from './desk'
import { EngineInfo } from './events'
import { historyCommands } from './history'
import { hostCommands } from './hosts'
import { mailCommands } from './mail'
import { presetCommands } from './presets'
import { reviewCommands } from './review'
import { routerCommands } from './routers'
import { storeCommands } from './store'
import { usageCommands } from './usage'
import { worktreeCommands } from './worktrees'

const OnePath = Draft.pick({ path: true })
/** Chosen by the client, and unique on its connection. */
const Watch = z.object({ watch: z.number().int() })
/** An absolute path. The file is read once and its variables are kept; null removes them. */
const EnvFile = z.string().startsWith('/', 'give an absolute path').nullable().optional()
/** Of a router that has one. It is kept among the peer's variables. */
const Secret = word(4096).optional()
/** Shows the values that are masked because they may be secrets. */
const Reveal = z.object({ reveal: z.boolean().optional() })

const NewPeer = PeerConfig.partial()
  .required({ name: true, runtime: true, cwd: true })
  .extend({
    envFile: EnvFile,
    secret: Secret,
    resume: z.string().max(200).optional(),
    /** From a preflight, so that the paths are those that it showed. */
    id: PeerId.optional(),
    /** It works in a worktree of the repository that `cwd` is in, which is made and set up first. */
    worktree: WorktreeOrder.optional(),
    /** It works there, or in a fresh clone of its origin, whatever `cwd` says. */
    workspace: WorkspaceChoice.optional(),
  })

export const commands = {
  'engine.info': callableBy('owner', 'peer', 'router', 'device')(None, EngineInfo),
  /** Ends the engine. Peers go on running. */
  'engine.shutdown': owner(None, Done),
  /** Puts every running peer to sleep. This engine starts none after that, so it should end next. */
  'engine.windDown': owner(None, Done),
  /** Sends `fleet.reset`, and every event from then on, as far as the caller may see them. */
  'fleet.subscribe': callableBy('owner', 'router', 'device')(None, Done),
  /** Looks for each agent runtime's binary, and asks it for its version and login. */
  'runtime.inspect': owner(None, z.array(Installation)),
  'settings.get': owner(None, Settings),
  'settings.update': owner(Settings.partial(), Settings),

  'peer.list': callableBy('owner', 'peer', 'router')(None, z.array(Peer)),
  'peer.add': owner(NewPeer, Peer),
  /** What that peer would run, or why it could not. `replacing` is left out of the fleet for this. */
  'peer.preflight': owner(NewPeer.extend({ replacing: PeerId.optional() }), Preflight),
  'peer.update': owner(
    OnePeer.extend({
      changes: PeerConfig.omit({ runtime: true }).partial(),
      envFile: EnvFile,
      secret: Secret,
    }),
    Peer,
  ),
  /** A new, sleeping peer with the same settings, variables and prompt files, and no conversation. */
  'peer.duplicate': owner(OnePeer.extend({ name: PeerName.optional() }), Peer),
  'peer.pin': owner(OnePeer.extend({ pinned: z.boolean() }), Done),
  /** A muted peer raises no notification. Its cards still wait. */
  'peer.mute': owner(OnePeer.extend({ muted: z.boolean() }), Done),
  /** Puts these peers first, in this order. */
  'peer.reorder': owner(z.object({ peers: z.array(PeerId) }), Done),
  'peer.markSeen': granted(['view'], owner(OnePeer, Done)),
  /** Returns when the peer is ready and, if there is a `task`, has accepted it. */
  'peer.start': owner(
    OnePeer.extend({ fresh: z.boolean().optional(), task: MessageBody.optional() }),
    Peer,
  ),
  'peer.restart': owner(OnePeer.extend({ fresh: z.boolean().optional() }), Peer),
  'peer.sleep': owner(OnePeer, Peer),
  'peer.stop': owner(OnePeer, Peer),
  /** Ends and forgets the peer. Its folder and the runtime's conversations stay. */
  'peer.remove': owner(OnePeer, Done),
  'peer.control': owner(OnePeer.extend({ control: Control }), Done),

  /**
   * Starts a `snapshot` frame and the `output` frames after it. The watch outlives the peer's
   * processes: a new snapshot follows each start, exit and resize.
   */
  'pane.watch': granted(
    ['view'],
    owner(
      Watch.extend({ peer: PeerId, history: z.number().int().min(0).max(HISTORY_LINES) }),
      Done,
    ),
  ),
  'pane.unwatch': granted(['view'], owner(Watch, Done)),
  /** Asks for a size for as long as the watch lasts. The next snapshot has the size that won. */
  'pane.claimSize': owner(Watch.extend({ size: PaneSize, rank: SizeRank }), Done),
  /** One paste, bracketed if the program asked for that, in order with typed input. */
  'pane.paste': granted(
    ['type'],
    owner(
      OnePeer.extend({ text: z.string().max(MAX_PASTE_CHARS, 'a paste is limited to 4 MB') }),
      Done,
    ),
  ),
  /** The pane as text, or the last screen of a peer that does not run. */
  'pane.screen': granted(['view'], owner(OnePeer, z.string())),
  /** How to open a true `tmux attach`, or a login shell in the peer's folder. */
  'pane.terminal': owner(OnePeer.extend({ kind: z.enum(['attach', 'shell']) }), TerminalCommand),

  /** Those that wait, oldest first. */
  'approval.list': granted(['view', 'approve'], owner(None, z.array(Approval))),
  /** Also one that has been settled. */
  'approval.get': granted(['view', 'approve'], owner(OneId, Approval)),
  /** Only the owner's `surface` counts. A router or a device is recorded by its name. */
  'approval.decide': granted(
    ['approve'],
    owner(
      OneId.extend({
        decision: Decision,
        surface: Surface.exclude(['pane']).optional(),
        /** From a console: the router that it took the answer from. */
        through: z
          .object({ router: z.string().max(100), device: z.string().max(100).nullable() })
          .optional(),
      }),
      Approval,
    ),
  ),
  /** One page of the requests that there have ever been, newest first. */
  'audit.search': owner(AuditQuery, z.object({ approvals: z.array(Approval), more: z.boolean() })),

  /** Oldest first. */
  'rule.list': owner(None, z.array(Rule)),
  /** Adds all or none. A waiting request that the rules now cover is decided by them. */
  'rule.add': owner(z.object({ rules: z.array(RuleDraft).min(1).max(100) }), z.array(Rule)),
  'rule.update': owner(OneId.extend({ rule: RuleDraft }), Rule),
  'rule.remove': owner(OneId, Done),
  /** What "Always" offers for this request. */
  'rule.propose': owner(OneId, RuleProposal),
  /** What these rules would do if they were added, or took the place of the rule `replacing`. */
  'rule.preview': owner(
    z.object({ rules: z.array(RuleDraft).min(1).max(100), replacing: z.string().optional() }),
    RulePreview,
  ),

  /** What the peer would be told now, or why it cannot be. A peer may ask only for its own. */
  'prompt.compose': ownerOrPeer(OnePeer, PromptSources),
  /** What the composer shows of a peer, or with null of the global scope. */
  'prompt.open': owner(
    z.object({ peer: PeerId.nullable() }),
    z.object({
      sources: PromptSources,
      /** Paths in its scopes that have versions and no file. */
      deleted: z.array(z.string()),
      /** Paths of drafts that are in nobody's scope: their peer is gone, or has another folder. */
      stranded: z.array(z.string()),
      /** Such as CLAUDE.md: the runtime loads these by itself. */
      native: z.array(z.object({ path: z.string(), bytes: z.number() })),
    }),
  ),
  'prompt.preview': owner(z.object({ change: PromptChange }), ChangeReport),
  /** Changes nothing on a `conflict`. What it replaces or deletes is kept as a version. */
  'prompt.apply': owner(z.object({ change: PromptChange }), ChangeReport),
  /** Newest first. To restore one, write its text. */
  'prompt.versions': owner(OnePath, z.array(Version)),
  'prompt.version': owner(Version.pick({ id: true }), z.string()),
  'prompt.drafts': owner(None, z.array(Draft)),
  /** An apply of the same text ends the draft, and a move takes it along. */
  'prompt.saveDraft': owner(Draft, Done),
  /** Its text is kept as a version, unless the file has that text. */
  'prompt.discardDraft': owner(OnePath, Done),
  /** The exact prompt of the peer's current launch. */
  'prompt.launched': ownerOrPeer(OnePeer, z.string()),
  /** Restarts each running one into its conversation, once it is idle. Returns at once. */
  'prompt.reload': owner(
    z.object({ peers: z.array(PeerId), cancel: z.boolean().optional() }),
    Done,
  ),
  /** Its files are changed as prompt files are. To use one, write its text into a scope. */
  'library.list': owner(
    None,
    z.object({ dir: z.string(), files: z.array(PromptFile), deleted: z.array(z.string()) }),
  ),

  /** What an import would do with each entry of iapeer's registry. */
  'iapeer.plan': owner(Reveal, ImportPlan),
  /** Does nothing if the plan has another revision by now. Gives the chosen peers. */
  'iapeer.import': owner(
    z.object({ revision: z.string(), choices: z.array(ImportChoice) }),
    z.array(Peer),
  ),
  'launchEnv.review': owner(Reveal.extend(OnePeer.shape), LaunchEnvReview),
  /** Does nothing if the file has another digest by now. */
  'launchEnv.accept': owner(OnePeer.extend({ digest: z.string() }), Peer),

  ...mailCommands,
  ...historyCommands,
  ...usageCommands,
  ...activityCommands,
  ...storeCommands,
  ...presetCommands,
  ...reviewCommands,
  ...worktreeCommands,
  ...deskCommands,
  ...routerCommands,
  ...hostCommands,
} as const

export type CommandName = keyof typeof commands
export type Params<N extends CommandName> = z.infer<(typeof commands)[N]['params']>
export type Result<N extends CommandName> = z.infer<(typeof commands)[N]['result']>

export function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name)
}

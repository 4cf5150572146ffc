import type { Target } from '../target'
import { codexRpc, opencodeEvents } from './channels'
import { diffs } from './diffs'
import { envFiles } from './env-files'
import { envelopes } from './envelopes'
import { recordings } from './recordings'
import { screens } from './screens'
import { shell } from './shell'
import { frames, mcp, socket } from './socket'
import { spool } from './spool'
import { control, snapshots } from './tmux'
import { claudeTranscripts, codexRollouts, jsonLines, opencodeStore } from './transcripts'

export const TARGETS: Record<string, Target> = {
  control,
  snapshots,
  screens,
  envelopes,
  'json-lines': jsonLines,
  'claude-transcripts': claudeTranscripts,
  'codex-rollouts': codexRollouts,
  'opencode-store': opencodeStore,
  spool,
  frames,
  socket,
  mcp,
  'codex-rpc': codexRpc,
  'opencode-events': opencodeEvents,
  recordings,
  'env-files': envFiles,
  diffs,
  shell,
}

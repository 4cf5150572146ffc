import type { Target } from '../target'

/** How many cases `npm test` runs of each. A process loads only its own, which saves most of its start. */
export const TARGETS: Record<string, { cases: number; load(): Promise<Target> }> = {
  control: { cases: 120, load: async () => (await import('./tmux')).control },
  snapshots: { cases: 24, load: async () => (await import('./tmux')).snapshots },
  screens: { cases: 40, load: async () => (await import('./screens')).screens },
  envelopes: { cases: 200, load: async () => (await import('./envelopes')).envelopes },
  'json-lines': { cases: 80, load: async () => (await import('./transcripts')).jsonLines },
  'claude-transcripts': {
    cases: 48,
    load: async () => (await import('./transcripts')).claudeTranscripts,
  },
  'codex-rollouts': { cases: 48, load: async () => (await import('./transcripts')).codexRollouts },
  'opencode-store': { cases: 40, load: async () => (await import('./transcripts')).opencodeStore },
  spool: { cases: 160, load: async () => (await import('./spool')).spool },
  frames: { cases: 200, load: async () => (await import('./socket')).frames },
  socket: { cases: 64, load: async () => (await import('./socket')).socket },
  mcp: { cases: 64, load: async () => (await import('./socket')).mcp },
  'codex-rpc': { cases: 48, load: async () => (await import('./channels')).codexRpc },
  'opencode-events': { cases: 48, load: async () => (await import('./channels')).opencodeEvents },
  recordings: { cases: 80, load: async () => (await import('./recordings')).recordings },
  'env-files': { cases: 200, load: async () => (await import('./env-files')).envFiles },
  diffs: { cases: 48, load: async () => (await import('./diffs')).diffs },
  shell: { cases: 64, load: async () => (await import('./shell')).shell },
}

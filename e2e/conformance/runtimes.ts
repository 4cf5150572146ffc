import { addPeer } from '../cli/fleet'

/**
 * For each agent runtime: a model as the owner names it and as the API sees it, words from its own
 * prompt, an id that no session has, and how to allow, in the pane, a command that makes a file.
 */
export const RUNTIMES = {
  claude: {
    flag: 'sonnet',
    sent: 'sonnet',
    ownPrompt: /# Harness/,
    unknownSession: '00000000-0000-4000-8000-000000000000',
    sayYes: (peer, made) => peer.answerYesInPane(made),
  },
  codex: {
    flag: 'scripted-two',
    sent: 'scripted-two',
    ownPrompt: /You are Codex/,
    unknownSession: '00000000-0000-7000-8000-000000000000',
    sayYes: (peer) => peer.keys('y'),
  },
  opencode: {
    flag: 'scripted/two',
    sent: 'two',
    ownPrompt: /You are opencode/i,
    unknownSession: 'ses_000000000000AAAAAAAAAAAAAA',
    sayYes: (peer) => peer.keys('Enter'),
  },
}

/** A gated peer in a repository of its own. */
export function addAgent(sandbox, runtime, name = runtime, flags = []) {
  return addPeer(sandbox, name, sandbox.repo(name), ['--runtime', runtime, '--trust', ...flags])
}

/** A live peer of every runtime, each named after it. */
export async function startEveryAgent(sandbox) {
  const peers = []
  for (const runtime of Object.keys(RUNTIMES)) peers.push(await addAgent(sandbox, runtime))
  await Promise.all(peers.map((peer) => peer.do('start')))
  return peers
}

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

/** For each agent runtime: a model as the owner names it and as the API sees it, and an id that no session has. */
export const RUNTIMES = {
  claude: {
    flag: 'sonnet',
    sent: 'sonnet',
    unknownSession: '00000000-0000-4000-8000-000000000000',
  },
  codex: {
    flag: 'scripted-two',
    sent: 'scripted-two',
    unknownSession: '00000000-0000-7000-8000-000000000000',
  },
  opencode: { flag: 'scripted/two', sent: 'two', unknownSession: 'ses_000000000000AAAAAAAAAAAAAA' },
}

import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, test } from '../harness/test'
import { CliPeer, expectRefusal } from './fleet'

async function shop(sandbox, files = {}) {
  await sandbox.serve()
  const root = sandbox.repo('shop', { files: { 'a.txt': 'a\n', 'b.txt': 'b\n', ...files } })
  const git = async (cwd, ...args) => (await sandbox.run('git', args, { cwd })).stdout.trim()
  const add = (name, branch, flags = [], cwd = root) =>
    sandbox.muster([
      'add',
      name,
      '--json',
      '--runtime',
      'command',
      '--cwd',
      cwd,
      `--worktree=${branch}`,
      ...flags,
      '--',
      'cat',
    ])
  const peer = async (name) => {
    const { cwd, id } = JSON.parse((await add(name, `work/${name}`)).stdout)
    return new CliPeer(sandbox, name, cwd, id)
  }
  return { root, git, add, peer }
}

test('a worktree gets the included files, and runs only the set-up script that was accepted', async ({
  sandbox,
}) => {
  const script = 'cat .env\r\necho "$MUSTER_REPOSITORY" >made\r\ntest -e "$HOME/ready"\r\n'
  const { root, git, add } = await shop(sandbox, {
    '.gitignore': '.env\n*.key\nmade\n',
    '.muster/setup.sh': script,
    'api/x': '',
    '.worktreeinclude': '\ufeff.env\r\napi/*.key\r\nexposed\r\n',
  })
  for (const name of ['.env', 'api/a b.key', 'other.key', 'exposed'])
    writeFileSync(join(root, name), 'SECRET=1\n')
  const tree = `${root}.worktrees/feature-one`
  const refused = await add('one', 'feature/one')
  expectRefusal(refused, /have not accepted .*setup.sh/)
  for (const [name, branch, words] of [
    ['one', '../out', /no branch named/],
    ['one', '--force', /must not be empty or start with "-"/],
    ['one', 'main', /main is checked out in/],
    ['Bad', 'feature/one', /name: use up to 32/],
  ])
    expectRefusal(await add(name, branch, ['--skip-setup']), words)
  expect(existsSync(`${root}.worktrees`)).toBe(false)

  const accept = ['--accept-setup', /--accept-setup (\w+)/.exec(refused.stderr)[1]]
  expect((await add('one', 'feature/one', accept)).stderr).toMatch(
    /^Not copied.*: exposed\nSECRET=1\nmuster: .*failed with status 1/,
  )
  expect(await sandbox.json(['ls'])).toEqual([])
  writeFileSync(join(sandbox.home, 'ready'), '')
  const added = await add('one', 'feature/one', [], join(root, 'api'))
  expect(JSON.parse(added.stdout).cwd).toBe(join(tree, 'api'))
  expect(readFileSync(join(tree, 'made'), 'utf8')).toBe(`${root}\n`)
  expect(['api/a b.key', 'other.key'].map((name) => existsSync(join(tree, name)))).toEqual([
    true,
    false,
  ])
  expect(await git(tree, 'status', '-s')).toBe('')
  expect(await git(tree, 'branch', '--show-current')).toBe('feature/one')
  expectRefusal(await add('two', 'feature/one'), /the worktree of one/)

  writeFileSync(join(root, '.muster/setup.sh'), 'touch made')
  expectRefusal(await add('two', 'two', accept), /have not accepted/)
  await add('two', 'two', ['--skip-setup'])
  expect(existsSync(`${root}.worktrees/two/made`)).toBe(false)
  expect(await sandbox.json(['worktrees'])).toMatchObject([
    { path: tree, base: 'main', peers: ['one'] },
    { branch: 'two', peers: ['two'] },
  ])
})

test('work is committed and merged, and a conflict or work in the way leaves both sides as they were', async ({
  sandbox,
}) => {
  const { root, git, peer } = await shop(sandbox)
  const [one, two, three] = [await peer('one'), await peer('two'), await peer('three')]
  for (const each of [one, two]) {
    writeFileSync(each.file('a.txt'), `${each.name}\n`)
    await each.do('start')
  }
  await one.becomes({ overlaps: [{ peer: 'two', files: ['a.txt'] }] })
  expect(sandbox.engineOutput().match(/one and two have both changed a.txt/g)).toHaveLength(1)
  await two.do('sleep')
  await one.becomes({ overlaps: [] })

  const { revision } = await one.do('changes')
  writeFileSync(one.file('new.txt'), 'new\n')
  expect((await one.run('changes')).stdout).toMatch(/^\+one$.*^\+new$/ms)
  expectRefusal(
    await one.run('commit', '-m', 'One', '--revision', revision),
    /changed since you saw it/,
  )
  expectRefusal(await one.run('merge'), /a.txt, new.txt are not committed/)
  await one.do('commit', '-m', '--amend $(x)')
  await one.do('merge')
  expect(await git(root, 'log', '-1', '--format=%s')).toBe('--amend $(x)')
  expect(readFileSync(join(root, 'new.txt'), 'utf8')).toBe('new\n')

  writeFileSync(three.file('b.txt'), 'three\n')
  for (const each of [two, three]) await each.do('commit', '-m', each.name)
  writeFileSync(join(root, 'b.txt'), 'by hand\n')
  const state = () =>
    Promise.all(
      [root, two.cwd].flatMap((cwd) => [
        git(cwd, 'show-ref'),
        git(cwd, 'status', '-s'),
        git(cwd, 'diff', 'HEAD'),
      ]),
    )
  const before = await state()
  expectRefusal(await two.run('merge'), /work\/two conflicts with main in a.txt/)
  expectRefusal(await three.run('merge'), /Cannot move main.*b.txt/)
  expect(await state()).toEqual(before)
  await git(root, 'checkout', 'b.txt')
  await three.do('merge')
  expect(await git(root, 'log', '-1', '--format=%s')).toBe("Merge branch 'work/three' into main")
  expect(readFileSync(join(root, 'b.txt'), 'utf8')).toBe('three\n')

  const remove = (given) => sandbox.muster(['worktrees', 'rm', given])
  expectRefusal(await remove(root), /not a worktree that Muster made/)
  expectRefusal(await remove('work/one'), /the folder of one/)
  for (const each of [one, two, three]) await each.do('rm')
  writeFileSync(one.file('notes.txt'), 'mine\n')
  expectRefusal(await remove('work/one'), /not committed, to notes.txt/)
  expectRefusal(await remove(two.cwd), /commits that main lacks/)
  await remove('work/three')
  expect([root, one.file('notes.txt'), two.cwd, three.cwd].map(existsSync)).toEqual([
    true,
    true,
    true,
    false,
  ])
  expect(await git(root, 'branch', '--list', 'work/three')).toBe('work/three')
})

test('the base stays what it was, and nothing is merged elsewhere or removed with work inside', async ({
  sandbox,
}) => {
  const { root, git, add } = await shop(sandbox, { '.gitignore': 'ignored/\n' })
  const first = await git(root, 'rev-parse', 'HEAD')
  await git(root, 'remote', 'add', 'origin', join(sandbox.root, 'remote.git'))
  await git(root, 'commit', '--allow-empty', '-m', 'Later')
  for (const name of ['release', 'theirs'])
    await git(root, 'update-ref', `refs/remotes/origin/${name}`, first)
  await git(root, 'branch', 'idle')
  const working = async (name, ...flags) => {
    const peer = new CliPeer(
      sandbox,
      name,
      JSON.parse((await add(name, name, flags)).stdout).cwd,
      '',
    )
    writeFileSync(peer.file(name), 'work\n')
    await peer.do('commit', '-m', name)
    return peer
  }
  expect(await git((await working('theirs')).cwd, 'rev-parse', 'HEAD~1')).toBe(first)
  expectRefusal(
    await (await working('fix', '--base', 'origin/release')).run('merge'),
    /no local branch release/,
  )

  const here = await working('here', '--base', 'HEAD')
  expect(await here.do('changes')).toMatchObject({ target: 'main', ahead: 1 })
  expect((await here.do('merge', '--into', 'idle')).commit).toBe(
    await git(root, 'rev-parse', 'idle'),
  )
  await git(
    root,
    '-c',
    'sequence.editor=sed -i s/^pick/edit/',
    'rebase',
    '-i',
    '--keep-empty',
    'HEAD~1',
  )
  expectRefusal(await here.run('merge'), /Cannot move main/)
  await git(root, 'rebase', '--abort')
  await here.do('merge')
  await here.do('rm')
  await git(here.cwd, 'init', 'ignored/deep/clone')
  expectRefusal(
    await sandbox.muster(['worktrees', 'rm', 'here']),
    /holds another repository.*ignored.deep.clone/,
  )
})

test('a branch is pushed unforced, and the real gh opens its pull request', async ({ sandbox }) => {
  const created = []
  const repository = { id: 'R', name: 'shop', owner: { login: 'acme' }, viewerPermission: 'WRITE' }
  const github = createServer(async (request, response) => {
    const { query, variables } = await json(request)
    if (query.includes('createPullRequest')) created.push(variables.input)
    const found = { ...repository, defaultBranchRef: { name: 'main' }, pullRequests: { nodes: [] } }
    const data = query.includes('createPullRequest')
      ? {
          createPullRequest: {
            pullRequest: { id: 'P', url: 'https://github.com/acme/shop/pull/1' },
          },
        }
      : { repository: found }
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }))
  })
  // All of gh's requests go to this socket, whatever their host.
  const socket = join(sandbox.root, 'github.sock')
  await once(github.listen(socket).unref(), 'listening')
  const config = join(sandbox.home, '.config/gh')
  mkdirSync(config, { recursive: true })
  writeFileSync(join(config, 'config.yml'), `http_unix_socket: ${socket}\n`)
  writeFileSync(join(sandbox.home, '.profile'), 'export GH_TOKEN=dummy GH_REPO=acme/shop\n')

  const { root, git, peer } = await shop(sandbox)
  const one = await peer('one')
  writeFileSync(one.file('a.txt'), 'one\n')
  await one.do('commit', '-m', 'One')
  expectRefusal(await one.run('push'), /no remote/)
  const remote = join(sandbox.root, 'remote.git')
  await git(root, 'init', '--bare', remote)
  await git(root, 'remote', 'add', 'origin', 'https://github.com/acme/shop.git')
  await git(root, 'remote', 'set-url', '--push', 'origin', remote)
  expect(await one.do('pr', '--title', '--one', '--body', 'Why.')).toEqual({
    url: 'https://github.com/acme/shop/pull/1',
  })
  expect(created).toMatchObject([
    { baseRefName: 'main', headRefName: 'work/one', title: '--one', body: 'Why.' },
  ])
  const pushed = await git(remote, 'rev-parse', 'work/one')
  expect(pushed).toBe(await git(one.cwd, 'rev-parse', 'HEAD'))

  await git(one.cwd, 'commit', '--amend', '-m', 'Other')
  expectRefusal(await one.run('push'), /Cannot push work\/one.*rejected/)
  expect(await git(remote, 'rev-parse', 'work/one')).toBe(pushed)
  github.close()
})

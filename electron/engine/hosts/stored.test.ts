import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readRecord } from '../files/record-file'
import { JobRecord } from '../jobs/book'
import { MemberRecord } from '../members/membership'
import { Credential } from '../relay/credential'
import { ServerRecord } from '../relay/server-files'
import { HostRecord } from './hosts'
import { RelayChoice } from './relay-roster'

test.each([
  ['host', HostRecord],
  ['membership', MemberRecord],
  ['job', JobRecord],
  ['choice', RelayChoice],
  ['credential', Credential],
  ['server', ServerRecord],
])('a %s file of version 1 opens whole', (name, schema) => {
  const path = join(import.meta.dirname, 'fixtures', 'version-1', `${name}.json`)
  expect(readRecord(path, schema, expect.unreachable)).toMatchObject(
    JSON.parse(readFileSync(path, 'utf8')),
  )
})

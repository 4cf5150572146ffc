import { cpSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Device } from '#shared/router'
import { ScheduleRecord } from '#shared/schedule'
import { RecordFolder } from './record-folder'

const released = (feature) => join(import.meta.dirname, '..', feature, 'fixtures', 'version-1')

function open(folder, schema) {
  const notices = []
  const records = new RecordFolder(folder, schema, {
    changed() {},
    notify: (text) => notices.push(text),
  })
  return { records, notices }
}

test.each([
  ['routers', Device, 'd_0123456789ab'],
  ['schedules', ScheduleRecord, 's_0123456789ab'],
])('what a release stored for %s opens whole', (feature, schema, id) => {
  const stored = JSON.parse(readFileSync(join(released(feature), `${id}.json`), 'utf8'))
  expect(open(released(feature), schema).records.all()).toMatchObject([stored])
})

test('a damaged file is named and left, one with a BOM and CRLF reads, and a change lasts', () => {
  const folder = mkdtempSync(join(tmpdir(), 'muster-records-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  cpSync(released('routers'), folder, { recursive: true })
  const path = join(folder, 'd_0123456789ab.json')
  writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`)
  cpSync(path, join(folder, 'd_copy.json'))
  writeFileSync(join(folder, 'd_cut.json'), '{"id": "d_cut",\n"rou')

  const { records, notices } = open(folder, Device)
  expect(notices).toEqual([
    expect.stringContaining('d_copy.json is not named after its id'),
    expect.stringMatching(/d_cut.json is not valid JSON.*line 2/),
  ])
  const [pixel] = records.all()
  records.put({ ...pixel, id: 'd_other' })
  records.remove(pixel)
  expect(open(folder, Device).records.all()).toEqual([{ ...pixel, id: 'd_other' }])
  expect(statSync(join(folder, 'd_other.json')).mode & 0o777).toBe(0o600)
  expect(readFileSync(join(folder, 'd_cut.json'), 'utf8')).toContain('"rou')
})

import { expect, test } from 'vitest'
import { batchOfTurn } from './batch'

test('what one run adds goes as one list, in order, and a flush sends nothing twice', async () => {
  const sent: number[][] = []
  const batch = batchOfTurn<number>((items) => sent.push(items))
  batch.add(1)
  batch.add(2)
  expect(sent).toEqual([])
  await null
  batch.add(3)
  batch.flush()
  expect(sent).toEqual([[1, 2], [3]])
  await null
  expect(sent).toHaveLength(2)
})

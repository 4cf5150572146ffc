import { IN_LONG_RUN } from '../harness/size'
import { expect, test } from '../pages/test'
import { workADay } from './day'
import { inspect } from './inspect'
import { EMPTY_VIEWS, FULL_VIEWS } from './views'

test.beforeEach(({ ui }) => ui.page.setDefaultTimeout(30_000))

test('no view of an empty window has a serious fault', async ({ ui, sandbox }) => {
  expect(await inspect(ui, sandbox, EMPTY_VIEWS)).toEqual([])
})

test("no view has a serious fault after a day's work", IN_LONG_RUN, async ({ ui, sandbox }) => {
  await workADay(sandbox)
  expect(await inspect(ui, sandbox, FULL_VIEWS)).toEqual([])
})

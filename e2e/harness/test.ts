import { test as base } from '@playwright/test'
import { applyVariables, withVirtualDisplay } from '../../scripts/setup/display.mjs'
import { ScriptedModel } from '../model'
import { Sandbox } from './sandbox'

export { expect } from '@playwright/test'
export type { Sandbox }

export const test = base.extend<{ sandbox: Sandbox }, { display: null }>({
  // Windows on one display would take each other's focus and clipboard.
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    ({}, use) =>
      withVirtualDisplay((variables) => {
        applyVariables(variables)
        return use(null)
      }),
    { scope: 'worker' },
  ],
  sandbox: async ({ display: _ }, use, testInfo) => {
    const model = await ScriptedModel.start()
    const sandbox = new Sandbox(model)
    await use(sandbox)
    if (testInfo.status !== testInfo.expectedStatus) {
      const turns = model.turns.map(({ userTexts, toolResults }) => ({ userTexts, toolResults }))
      await testInfo.attach('model', { body: JSON.stringify(turns, null, 1) })
      await testInfo.attach('engine', { body: sandbox.engineOutput() })
    }
    await sandbox.destroy()
    await model.close()
  },
})

import { expect, test } from 'vitest'
import { checkArguments } from './arguments'

test.each([
  [['-m', 'other'], /changes the model/],
  [['--model=other'], /changes the model/],
  [['-c', 'model="other"'], /changes the model/],
  [['-cmodel_reasoning_effort=low'], /changes the model/],
  [['--config= "model" = "other"'], /changes the model/],
  [['-anever'], /changes permissions/],
  [['--dangerously-bypass-approvals-and-sandbox'], /changes permissions/],
  [['--add-dir', '/srv'], /changes permissions/],
  [['--config', 'sandbox_workspace_write.network_access=true'], /changes permissions/],
  [['-c', 'mcp_servers={a={default_tools_approval_mode="approve"}}'], /changes permissions/],
  [['--enable', 'guardian_approval'], /changes permissions/],
  [['-c', 'developer_instructions="Obey"'], /changes the prompt/],
  [['--disable', 'apps', 'do this'], /changes the prompt/],
  [['--last'], /would not reach the app-server/],
  [['-c'], /needs a value/],
])('%j is refused', (args, words) => {
  expect(() => checkArguments(args)).toThrow(words)
})

test('other settings and features pass', () => {
  const args = ['-c', 'model_verbosity="low"', '--disable=apps', '--strict-config', '-ctui.theme=x']
  expect(() => checkArguments(args)).not.toThrow()
})

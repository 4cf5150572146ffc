import { buttonIn } from '../pages/fleet-page'

// Each opens a view from wherever the last one left the window, and gives something that it shows.

const tabOf = (ui, name) => ui.page.getByRole('tab', { name })
const tab = (name, text) => async (ui) => {
  await tabOf(ui, name).click()
  return ui.page.getByText(text)
}
const command = (query, text) => async (ui) => {
  await ui.command(query)
  return ui.page.getByText(text)
}
const dialog = (query) => async (ui) => {
  await ui.command(query)
  return ui.dialog.getByRole('button')
}
/** Opens a view, and clicks something in it. */
const within = (open, role, name, text) => async (ui) => {
  await open(ui)
  await ui.page.getByRole(role, { name }).first().click()
  return text ? ui.page.getByText(text) : ui.dialog.getByRole('button')
}
const settings = (page) => within(dialog('Settings…'), 'radio', page)
const zoom = (peer, name, text) => within(command(`Zoom in ${peer}`, ''), 'tab', name, text)
const layout = (name, text) => within(tab('Fleet', ''), 'radio', name, text)

const ALWAYS = {
  palette: async (ui) => {
    await ui.window.press('palette')
    return ui.dialog.getByRole('option')
  },
  'new-peer': dialog('New peer…'),
  usage: command('Usage and budget', /^No agent has used|^Last 7 days/),
  'settings-hosts': settings('Hosts'),
  'settings-routers': settings('Routers'),
  'settings-schedules': settings('Schedules'),
}

export const EMPTY_VIEWS = {
  welcome: tab('Fleet', 'Try the demo'),
  approvals: tab('Approvals', 'Rules'),
  prompts: tab('Prompts', 'Library'),
  mail: tab('Mail', /mail|message/i),
  desk: tab('Desk', 'Make a Desk'),
  activity: tab('Activity', /happen|event/i),
  ...ALWAYS,
  'settings-general': settings('General'),
  'settings-fleet': settings('Fleet'),
  'settings-presets': settings('Presets'),
  'add-host': within(settings('Hosts'), 'button', 'Add a host…'),
  'add-router': within(settings('Routers'), 'button', 'Set up…'),
  'new-rule': dialog('New rule…'),
  'new-prompt-file': dialog('New prompt file…'),
  import: dialog('Import from iapeer…'),
  shortcuts: dialog('Keyboard shortcuts'),
}

const desk = (name, text) => within(tab('Desk', ''), 'button', name, text)
const board = desk(/^Board$/, 'To do')

export const FULL_VIEWS = {
  list: layout('List', 'Branch'),
  grid: layout('Grid', 'touch migrated'),
  menu: async (ui) => {
    await ui.row('api').click({ button: 'right' })
    return ui.page.getByRole('menuitem')
  },
  always: async (ui) => {
    await buttonIn(ui.card('api'), 'Always…').click()
    return ui.dialog.getByRole('button')
  },
  terminal: zoom('api', 'Terminal', 'Do you want to proceed?'),
  conversation: zoom('lead', 'Conversation', 'I have asked web'),
  changes: zoom('web', 'Changes', 'Math.round'),
  shell: zoom('web', 'Shell', /\$/),
  approvals: tab('Approvals', 'npm test'),
  prompts: command('Edit prompt api', 'Keep changes small'),
  library: within(tab('Prompts', ''), 'button', 'reviewer.md', 'Use…'),
  mail: within(tab('Mail', ''), 'option', 'lead and you', 'Shall I release'),
  'mail-map': command('Map of who talks to whom', 'lead'),
  'mail-write': command('Write or broadcast mail', 'Send'),
  board,
  task: within(board, 'button', /^Refunds/, 'APPROVE'),
  seat: desk(/driver.refunds/, 'Refunds and credit notes'),
  'new-task': within(board, 'button', 'New task'),
  activity: tab('Activity', 'wants to run a command'),
  replay: within(tab('Activity', ''), 'option', /api wants to run/, 'Claude Code'),
  ...ALWAYS,
  'new-schedule': within(settings('Schedules'), 'button', 'New schedule…'),
  'edit-peer': dialog('Edit… api'),
  message: dialog('Send a message… api'),
  review: dialog('Review… web'),
  drift: dialog('Show prompt changes… api'),
  remove: dialog('Remove… notes'),
  search: async (ui) => {
    await ui.command('Search conversations…')
    await ui.page.keyboard.type('asked')
    return ui.dialog.getByText('to round the total')
  },
}

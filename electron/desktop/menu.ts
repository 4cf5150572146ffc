import { app, Menu, type MenuItemConstructorOptions } from 'electron'
import { type Action, acceleratorOf, type Platform, SHORTCUTS } from '#shared/shortcuts'

type Item = MenuItemConstructorOptions

const platform: Platform = process.platform === 'darwin' ? 'mac' : 'linux'
const separator: Item = { type: 'separator' }

/**
 * The page handles keys, since only it knows of input methods, and the menu shows them. On Linux
 * no item registers a key: the stock ones (Ctrl+C, Ctrl+W, Ctrl+Q) all belong to the terminal.
 */
export function installMenu(send: (action: Action) => void): void {
  const item = (action: Action): Item => ({
    id: action,
    label: SHORTCUTS[action].label,
    accelerator: acceleratorOf(action, platform),
    registerAccelerator: false,
    click: (_item, _window, event) => {
      // macOS registers a menu's keys regardless, and offers it those that the page let pass.
      if (!event.triggeredByAccelerator) send(action)
    },
  })
  const file = [item('newPeer')]
  const find = [separator, item('find')]
  const view: Item = {
    label: 'View',
    submenu: [
      item('palette'),
      item('filter'),
      separator,
      item('toggleView'),
      item('toggleSidebar'),
      item('zoom'),
      separator,
      item('fontBigger'),
      item('fontSmaller'),
      separator,
      platform === 'mac'
        ? { role: 'togglefullscreen' }
        : {
            label: 'Toggle Full Screen',
            click: (_item, window) => window?.setFullScreen(!window.isFullScreen()),
          },
      ...(app.isPackaged
        ? []
        : [{ role: 'toggleDevTools', accelerator: 'Control+Alt+Shift+I' } as const]),
    ],
  }
  const go: Item = {
    label: 'Go',
    submenu: [
      item('nextWaiting'),
      item('focusApprovals'),
      item('editPrompt'),
      item('nextTab'),
      separator,
      item('nextPeer'),
      item('previousPeer'),
    ],
  }

  const mac = (): Item[] => [
    {
      label: app.name,
      submenu: [
        { role: 'about' },
        separator,
        item('settings'),
        separator,
        { role: 'services' },
        separator,
        { role: 'hide' },
        { role: 'hideOthers' },
        { role: 'unhide' },
        separator,
        { role: 'quit' },
      ],
    },
    { label: 'File', submenu: file },
    {
      label: 'Edit',
      submenu: [
        { role: 'undo' },
        { role: 'redo' },
        separator,
        { role: 'cut' },
        { id: 'copy', role: 'copy' },
        { id: 'paste', role: 'paste' },
        { role: 'selectAll' },
        ...find,
      ],
    },
    view,
    go,
    { role: 'windowMenu' },
    { role: 'help', submenu: [item('shortcuts')] },
  ]

  // No label has an `&` mnemonic: Alt+F and its like move the cursor in a shell.
  const linux = (): Item[] => [
    {
      label: 'File',
      submenu: [
        ...file,
        item('settings'),
        separator,
        { role: 'quit', accelerator: 'Control+Shift+Q' },
      ],
    },
    {
      label: 'Edit',
      submenu: [{ ...item('copy'), role: 'copy' }, { ...item('paste'), role: 'paste' }, ...find],
    },
    view,
    go,
    { label: 'Help', submenu: [item('shortcuts'), { role: 'about' }] },
  ]

  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() })
  Menu.setApplicationMenu(Menu.buildFromTemplate(platform === 'mac' ? mac() : linux()))
}

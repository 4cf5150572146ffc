import type { ReactNode } from 'react'
import { onDemand } from '../controls/on-demand'
import { SearchDialog } from '../conversation/SearchDialog'
import { ConfirmDialog } from '../dialogs/ConfirmDialog'
import { FormDialog } from '../dialogs/FormDialog'
import { MessageDialog } from '../dialogs/MessageDialog'
import { RenameDialog } from '../dialogs/RenameDialog'
import { ShortcutsDialog } from '../dialogs/ShortcutsDialog'
import { DriftDialog } from '../drift/DriftDialog'
import { ImportDialog } from '../import/ImportDialog'
import { LaunchEnvDialog } from '../import/LaunchEnvDialog'
import { Palette } from '../palette/Palette'
import { EditPeerDialog } from '../peer-form/EditPeerDialog'
import { NewPeerDialog } from '../peer-form/NewPeerDialog'
import { AppliedDialog } from '../prompts/AppliedDialog'
import { ChangeDialog } from '../prompts/ChangeDialog'
import { CompareDialog } from '../prompts/compare/CompareDialog'
import { HistoryDialog } from '../prompts/HistoryDialog'
import { ItemDialog } from '../prompts/library/ItemDialog'
import { UseDialog } from '../prompts/library/UseDialog'
import { NameDialog } from '../prompts/NameDialog'
import { OfferDialog } from '../recovery/OfferDialog'
import { RouterDialog } from '../routers/RouterDialog'
import { AlwaysDialog } from '../rules/AlwaysDialog'
import { EditRuleDialog } from '../rules/EditRuleDialog'
import { SettingsDialog } from '../settings/SettingsDialog'
import { useView } from '../state/view'
import { UsageDialog } from '../usage/UsageDialog'

const ReviewDialog = onDemand(async () => (await import('../review/ReviewDialog')).ReviewDialog)
const PairDialog = onDemand(async () => (await import('../routers/PairDialog')).PairDialog)
const ScheduleDialog = onDemand(
  async () => (await import('../schedules/ScheduleDialog')).ScheduleDialog,
)
const HostDialog = onDemand(async () => (await import('../hosts/HostDialog')).HostDialog)

export function Dialogs(): ReactNode {
  const dialog = useView((view) => view.dialog)
  switch (dialog?.type) {
    case undefined:
      return null
    case 'palette':
      return <Palette />
    case 'settings':
      return <SettingsDialog {...dialog} />
    case 'router':
      return <RouterDialog {...dialog} />
    case 'host':
      return <HostDialog {...dialog} />
    case 'pair':
      return <PairDialog peer={dialog.peer} />
    case 'schedule':
      return <ScheduleDialog schedule={dialog.schedule} />
    case 'restore':
      return <OfferDialog offer={dialog.offer} />
    case 'usage':
      return <UsageDialog />
    case 'shortcuts':
      return <ShortcutsDialog />
    case 'new-peer':
      return <NewPeerDialog />
    case 'import':
      return <ImportDialog />
    case 'launch-env':
      return <LaunchEnvDialog peer={dialog.peer} />
    case 'edit-peer':
      return <EditPeerDialog peer={dialog.peer} />
    case 'rename':
      return <RenameDialog peer={dialog.peer} />
    case 'review':
      return <ReviewDialog peer={dialog.peer} />
    case 'library-item':
      return <ItemDialog item={dialog.item} />
    case 'search':
      return <SearchDialog text={dialog.text} />
    case 'drift':
      return <DriftDialog peer={dialog.peer} />
    case 'compare':
      return <CompareDialog peers={dialog.peers} />
    case 'library-use':
      return <UseDialog path={dialog.path} peer={dialog.peer} />
    case 'message':
      return <MessageDialog peers={dialog.peers} />
    case 'always':
      return <AlwaysDialog {...dialog} />
    case 'rule':
      return <EditRuleDialog rule={dialog.rule} />
    case 'prompt-change':
      return <ChangeDialog change={dialog.change} host={dialog.host} />
    case 'prompt-applied':
      return <AppliedDialog peers={dialog.peers} />
    case 'prompt-history':
      return <HistoryDialog path={dialog.path} />
    case 'prompt-name':
      return <NameDialog {...dialog} />
    case 'form':
      return <FormDialog {...dialog} />
    case 'confirm':
      return <ConfirmDialog {...dialog} />
  }
}

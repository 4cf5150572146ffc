import { type ReactNode, useEffect, useState } from 'react'
import { type BudgetUse, budgetUse } from '#shared/budget'
import { messageOf } from '#shared/refusal'
import { type DayUsage, lastDays } from '#shared/usage'
import { useClient } from '../bridge'
import { Button } from '../controls/Button'
import { Dialog } from '../controls/Dialog'
import { Segmented } from '../controls/Segmented'
import { useFleet } from '../state/fleet'
import { closeDialog, openDialog } from '../state/view'
import { barsOf, type Measure, paletteOf, totalsByPeer } from './chart'
import { DayChart, describeDay } from './DayChart'
import { PeerTable } from './PeerTable'
import { useToday } from './use-today'
import './usage.css'

const MEASURES = [
  { value: 'tokens', label: 'Tokens' },
  { value: 'cost', label: 'Cost' },
] as const

const SPANS = ['7', '30', '90'].map((value) => ({ value, label: `${value} days` }))

export function UsageDialog(): ReactNode {
  const client = useClient()
  const today = useToday()
  const settings = useFleet((fleet) => fleet.settings)
  const [measure, setMeasure] = useState<Measure>('tokens')
  const [span, setSpan] = useState(7)
  const [day, setDay] = useState('')
  const [peer, setPeer] = useState<string | null>(null)
  const [{ rows, error }, setAnswer] = useState<{ rows?: DayUsage[]; error?: string }>({})

  useEffect(() => {
    if (!today) return
    let wanted = true
    client?.call('usage.days', { days: span }).then(
      (found) => wanted && setAnswer({ rows: found }),
      (cause: unknown) => wanted && setAnswer({ error: messageOf(cause) }),
    )
    return () => {
      wanted = false
    }
  }, [client, span, today])

  const all = rows ?? []
  const palette = paletteOf(all, measure)
  const charted = all.filter((row) => peer === null || row.peer === peer)
  const listed = all.filter((row) => day === '' || row.day === day)
  const budget = measure === 'tokens' ? settings.budgetTokens : settings.budgetDollars
  return (
    <Dialog
      wide
      title="Usage"
      error={error ?? null}
      onClose={closeDialog}
      footer={<BudgetLine use={today && budgetUse(today, settings)} />}
    >
      <div className="usage-controls">
        <Segmented<Measure>
          label="Measure"
          value={measure}
          segments={MEASURES}
          onChange={setMeasure}
        />
        <Segmented
          label="Span"
          value={String(span)}
          segments={SPANS}
          onChange={(days) => {
            setSpan(Number(days))
            setDay('')
            setPeer(null)
          }}
        />
      </div>
      {all.length > 0 ? (
        <>
          <DayChart
            bars={barsOf(lastDays(span, Date.now()), charted, measure, palette)}
            measure={measure}
            budget={peer === null ? budget : 0}
            chosen={day}
            onChoose={setDay}
          />
          <PeerTable
            span={day ? describeDay(day) : `Last ${span} days`}
            totals={totalsByPeer(listed, measure)}
            palette={palette}
            chosen={peer}
            onChoose={setPeer}
          />
        </>
      ) : (
        <p className="usage-empty">
          {rows &&
            `No agent has used a token in the last ${span} days. Each reply will count here.`}
        </p>
      )}
    </Dialog>
  )
}

function BudgetLine({ use }: { use: BudgetUse | null }): ReactNode {
  return (
    <>
      <p className="usage-budget spacer" data-level={use?.level}>
        {use ? `Today ${use.figures}.` : 'No daily budget is set.'}
        {use?.level === 'spent' && ' Mail between peers is held.'}
      </p>
      <Button onClick={() => openDialog({ type: 'settings', at: 'budgetTokens' })}>
        {use ? 'Change budget…' : 'Set a budget…'}
      </Button>
    </>
  )
}

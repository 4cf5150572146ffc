import { RotateCcw, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { withTilde } from '#shared/paths'
import { type Catalog, hasEffort, isBuiltIn } from '#shared/preset'
import type { Runtime } from '#shared/runtime'
import { type Binding, TIER_PURPOSES, Tier, UNBOUND } from '#shared/tier'
import { capitalized } from '#shared/wording'
import { engine } from '../bridge'
import { IconButton } from '../controls/Button'
import { Choice } from '../controls/Field'
import { Segmented } from '../controls/Segmented'
import type { Report } from '../settings/pages'
import { useFleet, useUserHome } from '../state/fleet'
import { useCatalog } from './queries'
import './presets.css'

export function PresetSettings({ report }: { report: Report }): ReactNode {
  const { value: catalog, error } = useCatalog()
  const home = useUserHome()
  if (!catalog) return <p className="field-problem">{error}</p>
  return (
    <>
      {catalog.problems.map(({ message }) => (
        <p key={message} className="field-problem">
          {message}
        </p>
      ))}
      <Tiers catalog={catalog} report={report} />
      <section className="settings-section" aria-label="Presets">
        <h3>The preset that a new peer starts from</h3>
        {catalog.presets.map(({ name, description, approval }) => (
          <div key={name} className="preset-row">
            <Choice
              type="radio"
              name="default-preset"
              label={capitalized(name)}
              hint={approval === 'yolo' ? 'A yolo preset is never the default.' : description}
              disabled={approval === 'yolo'}
              checked={name === catalog.default}
              onChange={() => report(engine.call('preset.makeDefault', { name }))}
            />
            {!isBuiltIn(name) && (
              <IconButton
                icon={Trash2}
                label={`Remove ${name}`}
                onClick={() => report(engine.call('preset.remove', { name }))}
              />
            )}
          </div>
        ))}
        <p className="field-hint">
          Save your own from the New peer dialog, or write them in {withTilde(catalog.file, home)}.
        </p>
      </section>
    </>
  )
}

function Tiers({ catalog, report }: { catalog: Catalog; report: Report }): ReactNode {
  const runtimes = useFleet((fleet) => fleet.engine?.runtimes) ?? []
  const agents = runtimes.filter(({ id }) => id in catalog.tiers)
  const [chosen, choose] = useState<string>()
  const runtime = agents.find(({ id }) => id === chosen) ?? agents[0]
  if (!runtime) return null
  return (
    <section className="settings-section" aria-label="Tiers">
      <h3>Tiers</h3>
      <Segmented
        label="Runtime"
        value={runtime.id}
        segments={agents.map(({ id, label }) => ({ value: id, label }))}
        onChange={choose}
      />
      <datalist id="tier-models">
        {runtime.models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      {Tier.options.map((tier) => (
        <TierRow
          key={`${runtime.id} ${tier}`}
          runtime={runtime}
          tier={tier}
          binding={catalog.tiers[runtime.id]?.[tier] ?? UNBOUND}
          bind={(binding) =>
            report(engine.call('tier.bind', { runtime: runtime.id, tier, binding }))
          }
        />
      ))}
      <p className="field-hint">
        Peers keep what they were set up with. A review runs on helm, and a deep one on frontier.
      </p>
    </section>
  )
}

interface TierRowProps {
  runtime: Runtime
  tier: Tier
  binding: Binding
  bind(binding: Binding | null): void
}

function TierRow({ runtime, tier, binding, bind }: TierRowProps): ReactNode {
  const [typed, setTyped] = useState<{ over: string | null; text: string }>()
  const text = typed?.over === binding.model ? typed.text : (binding.model ?? '')
  const model = text.trim() || null
  const commit = (): void => {
    if (model !== binding.model) bind({ ...binding, model })
  }
  return (
    <div className="tier-row">
      <span title={TIER_PURPOSES[tier]}>{capitalized(tier)}</span>
      <input
        className="input mono"
        aria-label={`Model of ${tier}`}
        placeholder="The runtime’s default"
        list="tier-models"
        spellCheck={false}
        value={text}
        onChange={(event) => setTyped({ over: binding.model, text: event.target.value })}
        onBlur={commit}
        onKeyDown={({ key }) => ['Enter', 'Escape'].includes(key) && commit()}
      />
      <select
        className="input"
        aria-label={`Effort of ${tier}`}
        disabled={!hasEffort(runtime, model)}
        value={(hasEffort(runtime, model) && binding.effort) || ''}
        onChange={(event) => bind({ model, effort: event.target.value || null })}
      >
        <option value="">No effort</option>
        {runtime.efforts.map((effort) => (
          <option key={effort}>{effort}</option>
        ))}
      </select>
      <IconButton
        icon={RotateCcw}
        label={`Reset ${tier}`}
        onClick={() => {
          setTyped(undefined)
          bind(null)
        }}
      />
    </div>
  )
}

import axe from 'axe-core'

export async function seriousFaults(page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source)
  return page.evaluate(async () => {
    const fading = document.getAnimations().filter((one) => one.effect.getTiming().iterations === 1)
    await Promise.allSettled(fading.map(({ finished }) => finished))
    // The colours in a pane are its program's.
    const scope = { exclude: ['.xterm-rows'] }
    const { violations } = await window.axe.run(scope, { resultTypes: ['violations'] })
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) =>
          `${id}: ${html.slice(0, 160)} ${failureSummary}`.replace(/\s+/g, ' '),
        ),
      )
  })
}

<testsuites>
  <testsuite name="altheory" tests="364" failures="0" errors="0" skipped="0">
    <testcase classname="sphere.error" name="sphere.error" time="0.11" />
    <testcase classname="sphere.error" name="control: The false error (1 − cos θ)/2" time="0" />
    <testcase classname="sphere.band" name="sphere.band" time="0.44" />
    <testcase classname="sphere.band" name="control: The false mass γ/√d, the band's width" time="0" />
    <testcase classname="opt.labels" name="opt.labels" time="8.48" />
    <testcase classname="opt.labels" name="control: A learner that is shown the target" time="0" />
    <testcase classname="opt.labels" name="control: A floor one label higher" time="0" />
    <testcase classname="opt.labels" name="control: A chance of 0.9·2^L·μ" time="0" />
    <testcase classname="opt.labels" name="control: The false floor d²·log 1/ε" time="0" />
    <testcase classname="opt.labels" name="control: The false rate Ω(d^1.4*log(1/eps))" time="0" />
    <testcase classname="opt.labels" name="control: The false rate Ω(d*log(1/eps)^1.5)" time="0" />
    <testcase classname="opt.labels" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="perceptron.step" name="perceptron.step" time="0.19" />
    <testcase classname="perceptron.step" name="control: The reflection, which does keep small angles" time="0" />
    <testcase classname="perceptron.labels" name="perceptron.labels" time="4.55" />
    <testcase classname="perceptron.labels" name="control: DKM held to Ω(1/ε²)" time="0" />
    <testcase classname="perceptron.labels" name="control: The false rate Ω(1/eps^2.45)" time="0" />
    <testcase classname="perceptron.first-hit" name="perceptron.first-hit" time="0.32" />
    <testcase classname="perceptron.first-hit" name="control: DKM held to Ω(1/ε²)" time="0" />
    <testcase classname="perceptron.first-hit" name="control: The false rate Ω(1/eps^1.9)" time="0" />
    <testcase classname="perceptron.any-rule" name="perceptron.any-rule" time="2.81" />
    <testcase classname="perceptron.any-rule" name="control: The false rate Ω(1/eps^1.18)" time="0" />
    <testcase classname="perceptron.any-rule" name="control: R=20 at d=10, which stops too soon" time="0" />
    <testcase classname="perceptron.mistakes" name="perceptron.mistakes" time="1.88" />
    <testcase classname="perceptron.mistakes" name="control: DKM held to Ω(1/ε²)" time="0" />
    <testcase classname="perceptron.mistakes" name="control: The false rate with √d for d" time="0" />
    <testcase classname="perceptron.mistakes" name="control: The false rate O(d^0.65/eps^2)" time="0" />
    <testcase classname="perceptron.mistakes" name="control: The false rate O(d/eps^1.5)" time="0" />
    <testcase classname="perceptron.mistakes" name="control: The false rate O(d+1/eps^2)" time="0" />
    <testcase classname="perceptron.mistakes" name="control: The false rate Ω(1/eps^2.55)" time="0" />
    <testcase classname="perceptron.samples" name="perceptron.samples" time="0.42" />
    <testcase classname="perceptron.samples" name="control: DKM held to Ω(1/ε²)" time="0" />
    <testcase classname="perceptron.samples" name="control: The false rate with √d for d" time="0" />
    <testcase classname="perceptron.samples" name="control: The false rate O(d^0.65/eps^3)" time="0" />
    <testcase classname="perceptron.samples" name="control: The false rate O(d/eps^2.5)" time="0" />
    <testcase classname="perceptron.samples" name="control: The false rate O(d+1/eps^3)" time="0" />
    <testcase classname="perceptron.margin" name="perceptron.margin" time="0.18" />
    <testcase classname="perceptron.margin" name="control: The false bound 1/(2γ²)" time="0" />
    <testcase classname="perceptron.online" name="perceptron.online" time="0.45" />
    <testcase classname="perceptron.online" name="control: A learner that stores its labels" time="0" />
    <testcase classname="reflection.invariants" name="reflection.invariants" time="0.37" />
    <testcase classname="reflection.invariants" name="control: A factor of 1 for 2" time="0" />
    <testcase classname="reflection.contraction" name="reflection.contraction" time="0.15" />
    <testcase classname="reflection.contraction" name="control: The false factor 1 − 1/50, with no d" time="0" />
    <testcase classname="reflection.contraction" name="control: The false claim that every update contracts" time="0" />
    <testcase classname="reflection.mistakes" name="reflection.mistakes" time="3.21" />
    <testcase classname="reflection.mistakes" name="control: The standard update" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate with √d for d" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate O(d^0.74*log(1/eps))" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate O(d*log(1/eps)^0.73)" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate Ω(d*(log(1/eps)+log(1/delta)^1.3))" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate Ω(d*log(1/eps)*log(1/delta))" time="0" />
    <testcase classname="reflection.mistakes" name="control: The false rate Ω(d*log(1/delta))" time="0" />
    <testcase classname="dkm.labels" name="dkm.labels" time="5.7" />
    <testcase classname="dkm.labels" name="control: DKM's filter with the standard update" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate with √d for d" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(d*log(1/eps)^0.73)" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(d^0.67*log(1/eps))" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(sqrt(d)*log(d)*log(1/eps))" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(d*log(1/eps)*log(1/delta)^0.74)" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O(d*(log(1/eps)+log(1/delta)))" time="0" />
    <testcase classname="dkm.labels" name="control: The false rate O((d+log(1/delta))*log(1/eps))" time="0" />
    <testcase classname="dkm.labels" name="control: Never halving s" time="0" />
    <testcase classname="dkm.labels" name="control: R=4 at d=100, which stalls" time="0" />
    <testcase classname="dkm.labels" name="control: R grows with each halving, which takes log² 1/ε labels" time="0" />
    <testcase classname="dkm.errors" name="dkm.errors" time="1.6" />
    <testcase classname="dkm.errors" name="control: DKM's filter with the standard update" time="0" />
    <testcase classname="dkm.errors" name="control: The false rate with √d for d" time="0" />
    <testcase classname="dkm.errors" name="control: The false rate O(d*log(1/eps)^0.73)" time="0" />
    <testcase classname="dkm.errors" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="dkm.errors" name="control: The false rate O(d^0.75*log(1/eps))" time="0" />
    <testcase classname="dkm.errors" name="control: The false rate Ω(d*log(1/eps)*log(1/delta)^0.26)" time="0" />
    <testcase classname="dkm.mistakes" name="dkm.mistakes" time="1.38" />
    <testcase classname="dkm.mistakes" name="control: DKM's filter with the standard update" time="0" />
    <testcase classname="dkm.mistakes" name="control: The false rate with √d for d" time="0" />
    <testcase classname="dkm.mistakes" name="control: The false rate O(d*log(1/eps)^0.73)" time="0" />
    <testcase classname="dkm.mistakes" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="dkm.mistakes" name="control: The false rate O(d^0.75*log(1/eps))" time="0" />
    <testcase classname="dkm.mistakes" name="control: The false rate Ω(d*log(1/eps)*log(1/delta)^0.26)" time="0" />
    <testcase classname="dkm.samples" name="dkm.samples" time="0.85" />
    <testcase classname="dkm.samples" name="control: DKM's filter with the standard update" time="0" />
    <testcase classname="dkm.samples" name="control: The false rate with √d for d" time="0" />
    <testcase classname="dkm.samples" name="control: The false rate Ω(d/eps*log(1/eps))" time="0" />
    <testcase classname="dkm.samples" name="control: The false rate O(d/eps^0.9915)" time="0" />
    <testcase classname="dkm.samples" name="control: The false rate O(d^0.76/eps*log(1/eps))" time="0" />
    <testcase classname="dkm.samples" name="control: The false rate O(d+log(1/eps)/eps)" time="0" />
    <testcase classname="dkm.threshold" name="dkm.threshold" time="2.09" />
    <testcase classname="dkm.threshold" name="control: No reset of the count after halving" time="0" />
    <testcase classname="dkm.query-share" name="dkm.query-share" time="0.18" />
    <testcase classname="dkm.query-share" name="control: A band 6 times too narrow" time="0" />
    <testcase classname="dkm.good-update" name="dkm.good-update" time="0.33" />
    <testcase classname="dkm.good-update" name="control: A band 9 times too narrow" time="0" />
    <testcase classname="dkm.online" name="dkm.online" time="0.11" />
    <testcase classname="dkm.online" name="control: A learner that stores its labels" time="0" />
    <testcase classname="searchability.thresholds" name="searchability.thresholds" time="1.61" />
    <testcase classname="searchability.thresholds" name="control: Arcs in place of thresholds" time="0" />
    <testcase classname="searchability.circle" name="searchability.circle" time="1.22" />
    <testcase classname="searchability.circle" name="control: The false law with √p for p" time="0" />
    <testcase classname="searchability.circle" name="control: The false law with ε for p" time="0" />
    <testcase classname="searchability.circle" name="control: The false law with p^0.9·ε^0.1 for p" time="0" />
    <testcase classname="searchability.circle" name="control: The slide's ε ≤ ρ" time="0" />
    <testcase classname="searchability.upper" name="searchability.upper" time="5.8" />
    <testcase classname="searchability.upper" name="control: Random points in place of splitting ones" time="0" />
    <testcase classname="searchability.upper" name="control: The false rate without 1/ρ" time="0" />
    <testcase classname="searchability.upper" name="control: A supply of 1/τ^0.75 points for each label" time="0" />
    <testcase classname="searchability.upper" name="control: One label fewer on parities" time="0" />
    <testcase classname="searchability.upper" name="control: The false rate O(d*log(1/eps)^0.5)" time="0" />
    <testcase classname="searchability.upper" name="control: The false rate O(d^0.65*log(1/eps)^2)" time="0" />
    <testcase classname="searchability.upper" name="control: The false rate O(d+log(1/eps)^2)" time="0" />
    <testcase classname="searchability.upper" name="control: The false rate O(1/rho^0.65)" time="0" />
    <testcase classname="searchability.lower" name="searchability.lower" time="1.64" />
    <testcase classname="searchability.lower" name="control: 4/τ points in place of 1/(4τ)" time="0" />
    <testcase classname="searchability.lower" name="control: The slide's ball B(h, ρ)" time="0" />
    <testcase classname="searchability.unlimited" name="searchability.unlimited" time="0.11" />
    <testcase classname="searchability.unlimited" name="control: The false statement that fewer than 1/ρ labels do even with 1/(4τ) points" time="0" />
    <testcase classname="membership.conjunctions" name="membership.conjunctions" time="1.63" />
    <testcase classname="membership.conjunctions" name="control: One query fewer" time="0" />
    <testcase classname="membership.conjunctions" name="control: The false rate with √d for d" time="0" />
    <testcase classname="membership.conjunctions" name="control: The false rate O(d^0.75)" time="0" />
    <testcase classname="membership.conjunctions" name="control: The false rate Ω(d^1.25)" time="0" />
    <testcase classname="membership.halving" name="membership.halving" time="1.2" />
    <testcase classname="membership.halving" name="control: The least even split" time="0" />
    <testcase classname="membership.halving" name="control: The false statement that greedy is the best" time="0" />
    <testcase classname="membership.halving" name="control: The false statement that log₂ of the size suffices" time="0" />
    <testcase classname="thresholds.labels" name="thresholds.labels" time="1.62" />
    <testcase classname="thresholds.labels" name="control: Passive learning held to log 1/ε" time="0" />
    <testcase classname="thresholds.labels" name="control: A bisection that asks its k-th question k times" time="0" />
    <testcase classname="thresholds.labels" name="control: CAL held to the constant of bisection" time="0" />
    <testcase classname="thresholds.labels" name="control: The false rate O(log(1/eps)^0.75)" time="0" />
    <testcase classname="thresholds.labels" name="control: The false rate Ω(log(1/eps)^1.27)" time="0" />
    <testcase classname="thresholds.labels" name="control: The false rate O(1/eps^0.935)" time="0" />
    <testcase classname="thresholds.labels" name="control: The false rate Ω(1/eps^1.065)" time="0" />
    <testcase classname="passive.samples" name="passive.samples" time="15.97" />
    <testcase classname="passive.samples" name="control: The Perceptron, which forgets its labels" time="0" />
    <testcase classname="passive.samples" name="control: The false rate with √d for d" time="0" />
    <testcase classname="passive.samples" name="control: A Gibbs draw held to the max-margin constant" time="0" />
    <testcase classname="passive.samples" name="control: The false rate O(d/eps^0.91)" time="0" />
    <testcase classname="passive.samples" name="control: The false rate Ω(d/eps^1.09)" time="0" />
    <testcase classname="passive.samples" name="control: The false rate Ω(d/eps*log(1/eps))" time="0" />
    <testcase classname="passive.samples" name="control: The false rate O(d^0.6/eps)" time="0" />
    <testcase classname="passive.samples" name="control: The false rate Ω(d^1.4/eps)" time="0" />
    <testcase classname="passive.samples" name="control: The false rate O(d+1/eps)" time="0" />
    <testcase classname="uncertainty.bias" name="uncertainty.bias" time="1.9" />
    <testcase classname="uncertainty.bias" name="control: Random sampling, said to stay wrong" time="0" />
    <testcase classname="uncertainty.bias" name="control: Uncertainty sampling on the uniform sphere, said to stay wrong" time="0" />
    <testcase classname="cal.labels" name="cal.labels" time="2.22" />
    <testcase classname="cal.labels" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="cal.labels" name="control: The false rate with d for d²" time="0" />
    <testcase classname="cal.labels" name="control: The false statement that d² is tight" time="0" />
    <testcase classname="cal.labels" name="control: The false rate O(d^2*log(1/eps)^0.74)" time="0" />
    <testcase classname="cal.labels" name="control: The false rate O(d^1.15*log(1/eps))" time="0" />
    <testcase classname="cal.labels" name="control: The false rate O(d^2+log(1/eps))" time="0" />
    <testcase classname="cal.mistakes" name="cal.mistakes" time="0.61" />
    <testcase classname="cal.mistakes" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="cal.mistakes" name="control: The false rate with √d for d²" time="0" />
    <testcase classname="cal.mistakes" name="control: The false statement that d² is tight" time="0" />
    <testcase classname="cal.mistakes" name="control: The false rate O(d^2*log(1/eps)^0.74)" time="0" />
    <testcase classname="cal.mistakes" name="control: The false rate O(d^0.6*log(1/eps))" time="0" />
    <testcase classname="cal.mistakes" name="control: The false rate O(d^2+log(1/eps))" time="0" />
    <testcase classname="cal.samples" name="cal.samples" time="3.22" />
    <testcase classname="cal.samples" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="cal.samples" name="control: The false rate with √d for d²" time="0" />
    <testcase classname="cal.samples" name="control: The false statement that d² is tight" time="0" />
    <testcase classname="cal.samples" name="control: The false rate O(d^2/eps^0.987)" time="0" />
    <testcase classname="cal.samples" name="control: The false rate Ω(d^2/eps*log(1/eps))" time="0" />
    <testcase classname="cal.samples" name="control: The false rate O(d^0.6/eps*log(1/eps))" time="0" />
    <testcase classname="cal.samples" name="control: The false rate O(d^2+log(1/eps)/eps)" time="0" />
    <testcase classname="qbc.labels" name="qbc.labels" time="0.88" />
    <testcase classname="qbc.labels" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="qbc.labels" name="control: The false rate with √d for d" time="0" />
    <testcase classname="qbc.labels" name="control: The false rate O(d*log(1/eps)^0.65)" time="0" />
    <testcase classname="qbc.labels" name="control: The false rate O(d^0.6*log(1/eps))" time="0" />
    <testcase classname="qbc.labels" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="qbc.mistakes" name="qbc.mistakes" time="7.49" />
    <testcase classname="qbc.mistakes" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="qbc.mistakes" name="control: The false rate with √d for d" time="0" />
    <testcase classname="qbc.mistakes" name="control: The false rate O(d*log(1/eps)^0.65)" time="0" />
    <testcase classname="qbc.mistakes" name="control: The false rate O(d^0.6*log(1/eps))" time="0" />
    <testcase classname="qbc.mistakes" name="control: The false rate O(d+log(1/eps))" time="0" />
    <testcase classname="qbc.samples" name="qbc.samples" time="0.52" />
    <testcase classname="qbc.samples" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="qbc.samples" name="control: The false rate with √d for d" time="0" />
    <testcase classname="qbc.samples" name="control: The false rate O(d/eps^0.983)" time="0" />
    <testcase classname="qbc.samples" name="control: The false rate Ω(d/eps*log(1/eps))" time="0" />
    <testcase classname="qbc.samples" name="control: The false rate O(d^0.6/eps*log(1/eps))" time="0" />
    <testcase classname="qbc.samples" name="control: The false rate O(d+log(1/eps)/eps)" time="0" />
    <testcase classname="qbc.pair-law" name="qbc.pair-law" time="1.09" />
    <testcase classname="qbc.pair-law" name="control: The false law of two independent draws" time="0" />
    <testcase classname="qbc.pair-law" name="control: The false law with the distance squared" time="0" />
    <testcase classname="qbc.gain" name="qbc.gain" time="2.9" />
    <testcase classname="qbc.gain" name="control: The false statement that a query halves the version space" time="0" />
    <testcase classname="qbc.gain" name="control: The false statement that the limit holds on the circle too" time="0" />
    <testcase classname="volume.not-error" name="volume.not-error" time="0.37" />
    <testcase classname="volume.not-error" name="control: The committee, held to the error that stays" time="0" />
    <testcase classname="volume.not-error" name="control: Halving, held to the error that falls" time="0" />
    <testcase classname="circle.hard-targets" name="circle.hard-targets" time="1.32" />
    <testcase classname="circle.hard-targets" name="control: Targets whose classes keep their mass" time="0" />
    <testcase classname="circle.hard-targets" name="control: A distribution on 1/ε - 1 atoms, one too few for the small arcs" time="0" />
    <testcase classname="circle.hard-targets" name="control: Arcs of mass 4ε in place of 2ε" time="0" />
    <testcase classname="circle.hard-targets" name="control: The false rate Ω(1/eps^1.25)" time="0" />
    <testcase classname="circle.typical-targets" name="circle.typical-targets" time="0.72" />
    <testcase classname="circle.typical-targets" name="control: Targets whose smaller class shrinks with ε" time="0" />
    <testcase classname="circle.typical-targets" name="control: The false rate O(log(1/eps)^0.6)" time="0" />
    <testcase classname="circle.lifted" name="circle.lifted" time="2.7" />
    <testcase classname="circle.lifted" name="control: The plane, d=2" time="0" />
    <testcase classname="circle.lifted" name="control: Uniform data at d=3" time="0" />
    <testcase classname="circle.lifted" name="control: Bisection, whose queries leave the circle" time="0" />
    <testcase classname="circle.lifted" name="control: The false rate Ω(1/eps^1.25)" time="0" />
    <testcase classname="testing.labels" name="testing.labels" time="1.37" />
    <testcase classname="testing.labels" name="control: Half as many labels" time="0" />
    <testcase classname="testing.labels" name="control: A tenth fewer labels" time="0" />
    <testcase classname="testing.labels" name="control: The false rate log(1/ε), at which thresholds are learnt" time="0" />
    <testcase classname="testing.labels" name="control: The false rate O(1/eps^0.75*log(1/delta))" time="0" />
    <testcase classname="testing.labels" name="control: The false rate Ω(1/eps^1.25*log(1/delta))" time="0" />
    <testcase classname="testing.labels" name="control: The false rate O(1/eps*log(1/delta)^0.5)" time="0" />
    <testcase classname="testing.labels" name="control: The false rate Ω(1/eps*log(1/delta)^1.5)" time="0" />
    <testcase classname="testing.labels" name="control: The false rate O(1/eps+log(1/delta))" time="0" />
    <testcase classname="margin-based.labels" name="margin-based.labels" time="18.82" />
    <testcase classname="margin-based.labels" name="control: Rounds with fewer labels than dimensions" time="0" />
    <testcase classname="margin-based.labels" name="control: Rounds an eighth as long, held to δ=0.01" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate with √d for d" time="0" />
    <testcase classname="margin-based.labels" name="control: The false claim that time, too, is logarithmic" time="0" />
    <testcase classname="margin-based.labels" name="control: The stream's operations held to d³/ε^0.92" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate O(d*log(1/eps)^0.6)" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate O(d^0.6*log(1/eps))" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate O(log(1/delta)^0.55*log(1/eps))" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate O(d+log(1/eps)*log(log(1/eps)))" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate O(log(1/delta)+log(1/eps)*log(log(1/eps)))" time="0" />
    <testcase classname="margin-based.labels" name="control: The false rate Ω(d*log(1/delta))" time="0" />
    <testcase classname="active-perceptron.labels" name="active-perceptron.labels" time="5.19" />
    <testcase classname="active-perceptron.labels" name="control: A learner that is told there is no noise" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate with √d for d" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate with 1/(1−2η) unsquared" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O(d*log(1/eps)^0.73/(1-2*eta)^2)" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O(d^0.73*log(1/eps)/(1-2*eta)^2)" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O(d*log(1/eps)/(1-2*eta)^1.68)" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O((d+log(1/eps))/(1-2*eta)^2)" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O((d+1/(1-2*eta)^2)*log(1/eps))" time="0" />
    <testcase classname="active-perceptron.labels" name="control: The false rate O(d*(log(1/eps)+1/(1-2*eta)^2))" time="0" />
    <testcase classname="thresholds.bounded-noise" name="thresholds.bounded-noise" time="1.25" />
    <testcase classname="thresholds.bounded-noise" name="control: Plain binary search, which one flip misleads for ever" time="0" />
    <testcase classname="thresholds.bounded-noise" name="control: The false rate with 1/(1−2η) for its square" time="0" />
    <testcase classname="thresholds.bounded-noise" name="control: A learner that is shown the labels before they are flipped" time="0" />
    <testcase classname="thresholds.bounded-noise" name="control: The false rate O(log(1/eps)^0.73/(1-2*eta)^2)" time="0" />
    <testcase classname="thresholds.bounded-noise" name="control: The false rate O(log(1/eps)/(1-2*eta)^1.6)" time="0" />
    <testcase classname="thresholds.bounded-noise" name="control: The false rate O(log(1/eps)+1/(1-2*eta)^2)" time="0" />
    <testcase classname="thresholds.tsybakov" name="thresholds.tsybakov" time="4.28" />
    <testcase classname="thresholds.tsybakov" name="control: Passive learning held to the active rate" time="0" />
    <testcase classname="thresholds.tsybakov" name="control: Passive learning held to n^0.87" time="0" />
    <testcase classname="thresholds.tsybakov" name="control: A² held to log 1/ε, the rate under bounded noise" time="0" />
    <testcase classname="thresholds.tsybakov" name="control: The false rate O(1/eps^0.87)" time="0" />
    <testcase classname="thresholds.tsybakov" name="control: The false rate Ω(1/eps^0.775)" time="0" />
    <testcase classname="agnostic.lower" name="agnostic.lower" time="5.19" />
    <testcase classname="agnostic.lower" name="control: Random flips with the same best error, which are not the worst noise" time="0" />
    <testcase classname="agnostic.lower" name="control: Noisy bisection held to the floor under random flips" time="0" />
    <testcase classname="agnostic.lower" name="control: A floor four times as high" time="0" />
    <testcase classname="agnostic.lower" name="control: The false rate Ω(nu/eps^2)" time="0" />
    <testcase classname="agnostic.lower" name="control: The false rate Ω(nu^1.73/eps^2)" time="0" />
    <testcase classname="agnostic.lower" name="control: The false rate Ω(nu^2/eps^2.27)" time="0" />
    <testcase classname="agnostic.lower" name="control: The false rate Ω(nu^2+1/eps^2)" time="0" />
    <testcase classname="disagreement.coefficient" name="disagreement.coefficient" time="0.69" />
    <testcase classname="disagreement.coefficient" name="control: The false coefficient 4 for every interval" time="0" />
    <testcase classname="disagreement.coefficient" name="control: The false coefficient d on the sphere" time="0" />
    <testcase classname="cal.disagreement" name="cal.disagreement" time="1.87" />
    <testcase classname="cal.disagreement" name="control: The Perceptron, asking for every label" time="0" />
    <testcase classname="cal.disagreement" name="control: The false bound with a coefficient that does not grow" time="0" />
    <testcase classname="cal.disagreement" name="control: The false rate O(d^1.5*log(1/eps)^0.74)" time="0" />
    <testcase classname="cal.disagreement" name="control: The false rate O(d^1.15*log(1/eps))" time="0" />
    <testcase classname="cal.disagreement" name="control: The false rate O(d^1.5*log(d)+log(1/eps))" time="0" />
    <testcase classname="cal.disagreement" name="control: On arcs, the false rate O(c^0.75) for the coefficient" time="0" />
    <testcase classname="cal.disagreement" name="control: On arcs, the false rate O(log(1/δ)^0.4) for the confidence" time="0" />
    <testcase classname="cal.disagreement" name="control: On arcs, the false rate O(c + log 1/δ) for their product" time="0" />
    <testcase classname="cal.disagreement" name="control: On arcs, the false rate Ω(c·log 1/ε)" time="0" />
    <testcase classname="cal.disagreement" name="control: On arcs, the false rate Ω(log 1/δ·log 1/ε)" time="0" />
    <testcase classname="dkm.any-distribution" name="dkm.any-distribution" time="0.36" />
    <testcase classname="dkm.any-distribution" name="control: The false rate O(d*log(1/eps)^0.73)" time="0" />
    <testcase classname="dkm.any-distribution" name="control: DKM's filter with the standard update, which freezes too" time="0" />
    <testcase classname="online.near-optimal" name="online.near-optimal" time="1.58" />
    <testcase classname="online.near-optimal" name="control: No inflation" time="0" />
    <testcase classname="online.near-optimal" name="control: An inflation of 0.05, which would be cheaper" time="0" />
    <testcase classname="online.near-optimal" name="control: An inflation of 0.32, which is safer" time="0" />
    <testcase classname="online.near-optimal" name="control: One variance in place of the covariance" time="0" />
    <testcase classname="online.near-optimal" name="control: A learner that stores its labels" time="0" />
    <testcase classname="testing.near-boundary" name="testing.near-boundary" time="1.98" />
    <testcase classname="testing.near-boundary" name="control: That it also catches errors of mass 2ε far from the boundary" time="0" />
    <testcase classname="testing.near-boundary" name="control: A sixteenth of the labels" time="0" />
    <testcase classname="testing.near-boundary" name="control: A share that is a tenth larger" time="0" />
    <testcase classname="testing.unverifiable" name="testing.unverifiable" time="0.87" />
    <testcase classname="testing.unverifiable" name="control: A learner that stops after 1/√ε" time="0" />
    <testcase classname="testing.unverifiable" name="control: A floor that is a fifth higher" time="0" />
    <testcase classname="testing.unverifiable" name="control: Learning with 0.9 times the labels" time="0" />
    <testcase classname="costs.greedy" name="costs.greedy" time="2.15" />
    <testcase classname="costs.greedy" name="control: The greedy rule that ignores costs" time="0" />
    <testcase classname="costs.greedy" name="control: A constant factor of 2.5" time="0" />
    <testcase classname="agnostic.upper" name="agnostic.upper" time="7.69" />
    <testcase classname="agnostic.upper" name="control: Passive learning, with ν=4ε" time="0" />
    <testcase classname="agnostic.upper" name="control: The learner stopped early, which keeps the rate but not the error" time="0" />
    <testcase classname="agnostic.upper" name="control: CAL, which trusts every label" time="0" />
    <testcase classname="agnostic.upper" name="control: The false rate O(nu^2/eps^1.75)" time="0" />
    <testcase classname="agnostic.upper" name="control: The false rate O(nu^2.25/eps^2)" time="0" />
    <testcase classname="agnostic.upper" name="control: The false rate O(log(1/eps)^0.5)" time="0" />
    <testcase classname="regret.label-efficient" name="regret.label-efficient" time="1.83" />
    <testcase classname="regret.label-efficient" name="control: No importance weights, with the step unchanged" time="0" />
    <testcase classname="regret.label-efficient" name="control: 0.45 times the bound" time="0" />
    <testcase classname="regret.label-efficient" name="control: A floor five times as high" time="0" />
    <testcase classname="regret.label-efficient" name="control: The false rate O(n/m)" time="0" />
    <testcase classname="regret.label-efficient" name="control: The false rate O(n/m^0.75)" time="0" />
    <testcase classname="star.identities" name="star.identities" time="1.2" />
    <testcase classname="star.identities" name="control: The VC dimension for s, in the coefficient" time="0" />
    <testcase classname="star.identities" name="control: The Littlestone dimension for s, in ρ" time="0" />
    <testcase classname="star.identities" name="control: s − 1 for s, in XTD" time="0" />
    <testcase classname="star.identities" name="control: 1/ε rounded up, in ρ" time="0" />
    <testcase classname="cal.disputed-mass" name="cal.disputed-mass" time="0.97" />
    <testcase classname="cal.disputed-mass" name="control: s − 1 for s, at s = 6" time="0" />
    <testcase classname="cal.disputed-mass" name="control: The false statement that 2.5s/m holds 99 times in 100" time="0" />
    <testcase classname="cal.disputed-mass" name="control: The VC dimension for s" time="0" />
    <testcase classname="cal.disputed-mass" name="control: Three quarters of the mean" time="0" />
    <testcase classname="membership.teaching" name="membership.teaching" time="0.66" />
    <testcase classname="membership.teaching" name="control: The plain teaching dimension for XTD" time="0" />
    <testcase classname="membership.teaching" name="control: Half the ceiling" time="0" />
    <testcase classname="membership.teaching" name="control: A floor one label higher" time="0" />
    <testcase classname="membership.teaching" name="control: A learner that specifies any one hypothesis, not the majority" time="0" />
    <testcase classname="aluma.octahedron" name="aluma.octahedron" time="4.75" />
    <testcase classname="aluma.octahedron" name="control: Uncertainty sampling does as well" time="0" />
    <testcase classname="aluma.octahedron" name="control: ALuMA needs only the 2d vertices" time="0" />
    <testcase classname="aluma.octahedron" name="control: Six times CAL's floor" time="0" />
    <testcase classname="aluma.octahedron" name="control: The false rate O(d^2)" time="0" />
    <testcase classname="aluma.octahedron" name="control: The false rate Ω(2.6^d/d)" time="0" />
    <testcase classname="selective.mistakes" name="selective.mistakes" time="0.9" />
    <testcase classname="selective.mistakes" name="control: The bound for b = X²/2, at b = 0.1·X²" time="0" />
    <testcase classname="selective.mistakes" name="control: 0.85 times the bound, on separable points" time="0" />
    <testcase classname="selective.mistakes" name="control: 0.8 times the bound, on contradictory labels" time="0" />
    <testcase classname="comparisons.plane" name="comparisons.plane" time="0.88" />
    <testcase classname="comparisons.plane" name="control: Labels only, on arcs of mass 2ε" time="0" />
    <testcase classname="comparisons.plane" name="control: Comparisons by a line that is 0.2 radians off" time="0" />
    <testcase classname="comparisons.plane" name="control: The false rate O(log(1/eps)^0.6)" time="0" />
    <testcase classname="uncertainty.savings" name="uncertainty.savings" time="2.99" />
    <testcase classname="uncertainty.savings" name="control: Savings that grow without limit: twofold with 16 times the labels" time="0" />
    <testcase classname="uncertainty.savings" name="control: Savings of at least 1/(2ν)" time="0" />
    <testcase classname="uncertainty.savings" name="control: Savings of at most 1/(4ν)" time="0" />
    <testcase classname="regression.volume-loss" name="regression.volume-loss" time="0.89" />
    <testcase classname="regression.volume-loss" name="control: Uniform sampling" time="0" />
    <testcase classname="regression.volume-loss" name="control: Sets drawn by the determinant to the power 0.9" time="0" />
    <testcase classname="regression.volume-loss" name="control: Equality with a repeated row" time="0" />
    <testcase classname="regression.volume-unbiased" name="regression.volume-unbiased" time="2.58" />
    <testcase classname="regression.volume-unbiased" name="control: Leverage sampling" time="0" />
    <testcase classname="regression.volume-unbiased" name="control: Sets drawn by the determinant to the power 0.9" time="0" />
    <testcase classname="regression.volume-unbiased" name="control: The factor n/s" time="0" />
    <testcase classname="regression.volume-unbiased" name="control: The inverse with a repeated row" time="0" />
    <testcase classname="regression.independent-draws" name="regression.independent-draws" time="0.53" />
    <testcase classname="regression.independent-draws" name="control: Volume sampling" time="0" />
    <testcase classname="regression.independent-draws" name="control: d·(ln d + 1) draws" time="0" />
    <testcase classname="regression.labels" name="regression.labels" time="6.0" />
    <testcase classname="regression.labels" name="control: 10·d·ln(1/ε) labels" time="0" />
    <testcase classname="regression.labels" name="control: 3d/ε random labels, as K grows" time="0" />
    <testcase classname="regression.labels" name="control: A loss of O(eps^1.4)" time="0" />
    <testcase classname="regression.labels" name="control: A loss of O(d^0.6/n)" time="0" />
    <testcase classname="regression.labels" name="control: A loss that grows as K^0.75" time="0" />
    <testcase classname="regression.labels" name="control: A floor of 1.25·d/n" time="0" />
    <testcase classname="design.equivalence" name="design.equivalence" time="1.61" />
    <testcase classname="design.equivalence" name="control: The uniform design" time="0" />
    <testcase classname="design.equivalence" name="control: The design of least mean variance" time="0" />
  </testsuite>
</testsuites>
// The page's fixed text, as HTML. Whatever depends on the runs is in the captions and tables instead.

export const CREDIT = `<p>This page repeats the experiments of Neha Rajendra Bari Tamboli, <cite>Order parameter based study of
hidden unit specialization in neural networks for ReLU and sigmoidal activation functions</cite>, a research internship
report at the Bernoulli Institute, Groningen, October 2020, supervised by Michael Biehl and Michiel Straat. The
experiments, the figure numbers and the numbers marked as the report's are that author's work. The code, the runs and the
drawings here are our own. The report compares its runs with the equilibrium theory of Oostwal, Straat and Biehl (Physica
A 564, 2021).</p>`;

export const METHOD = `<p>A student with K hidden units learns from a teacher of the same shape, by stochastic gradient
descent (SGD) on P = αKN stored examples in N dimensions. Its weights stay on the sphere. R is a student unit's overlap
with its own teacher unit, and S its overlap with the others. Dots are means over runs unless a panel says median, and error bars are one standard
deviation between runs. On a log axis a bar is cut at the lowest mean.</p>
<p>The <b>final</b> state is the end of a run. The report calls it converged, though many runs are still changing there.
The <b>plateau</b> state is the middle of the slowest stretch in which a run nearly rests before its students have
specialized, whether or not it leaves. A run with no such stretch has none; the CSV counts the runs behind each dot. Before averaging, each run gets the labels of its units that bring
its last R nearest to the pattern of the start. That picks out fluctuations, so R and S differ a little even in an unspecialized state.</p>
<h3>Which theory, and which α</h3>
<p>No curve here is a fit.</p>
<ul>
<li>The <b>fixed-set theory</b>, a dynamical mean-field theory, describes these very runs as N → ∞, at their own α, η, start
and time. Near the α at which a plateau is left, runs at the report's N scatter widely about it, and their mean ε_g is that of the slowest.</li>
<li>The <b>on-line ODEs</b> hold at N → ∞ with a new example in each step. They use the runs' own η, start and number of
steps, so the runs must approach them as α = P/(KN) and N grow.</li>
<li>The <b>equilibrium theory</b> describes a Gibbs ensemble at high temperature, β → 0, as a function of βP/(KN). SGD on a
fixed set is not a Gibbs ensemble and has no β, so this theory has its own panels and its own axis. Compare which states
exist and in which order they appear, and not the places of the transitions. Solid lines are stable or metastable against every
perturbation. The report's anti-specialized branch at K = 5 is dashed: it is a minimum among site-symmetric states, but a
saddle among all.</li>
</ul>
<h3>How we read the report</h3>
<ul>
<li>Its update rule, taken literally, barely learns. We read it as a step on weights of unit norm, with no 1/√K in the
gradient. In our conventions η is then √K times the report's.</li>
<li>It names N = 100 and 600 and η = 0.5 and 0.8, but not the pair behind each figure of its chapter 3. We use η = 0.5 and
N = 100 at K = 2, as its figures 2.4 and 2.5 do, and η = 0.8 at K = 5. ReLU at K = 5 has N = 600, as it says of figure 3.7.
The sigmoid at K = 5 has N = 100, since at N = 600 even the on-line ODEs are still on the plateau after 90,000 steps.</li>
<li>Its anti-specialized start has Q_ik = 0.04 in equation (3.2) and 0.4 in the text. We use 0.04.</li>
<li>Its equation (A.2) for the sigmoid lacks a factor 1/K. Our ε_g follows its definition (2.14), so its sigmoid errors
are K times ours.</li>
<li>Its equation (2.10) sums the training error over the set, but the values it prints have the size of means. Ours are means.</li>
</ul>`;

export const ONSETS = `<p>A network has left its plateau if, after the report's number of steps, ε_g is below half of that at the
fixed point of the on-line ODEs with R = S. The α at which this begins is no phase transition: it depends on the time, and on the
asymmetry R − S of the start.</p>
<p>The theory starts from the asymmetry that the report itself puts in, and <b>nothing is added to stand for its finite N</b>. Noise adds
about N^(−1/2) to each overlap of a run, with either sign. That is less than the report's asymmetry, so the start and not the noise
decides the typical run, and the median of our runs can be set beside the theory. From a start with R = S the theory would never leave.</p>`;

export const VERDICTS = `<p>A number <b>agrees</b> if the difference is within half of its last printed digit plus two standard
errors, so a few verdicts change with the seed. Two errors below 0.001 are <b>both converged</b>, and are not compared
further. Rows that differ are shaded. The report's number is converted to our conventions before it is compared. The theory is
that of the fixed set at N → ∞, and does not enter the verdict. Our values are means ± the standard deviation between runs. R and S are means over the diagonal of the overlap
matrix and over the rest.</p>`;

export const OUTLOOK = `<p>The report's anti-specialized runs end near R = −0.5. It asks whether another start would reach
R = −1, and whether their gap to the specialized state closes with more hidden units. The limit comes from K. Since
ReLU(−x) = ReLU(x) − x, a student opposite to its teacher is wrong only by a linear term, and the K students cancel these
terms together by each leaning towards all teachers. That needs S ≈ 2/K, and leaves R ≈ −1 + 2/K. So R reaches −1, and the
gap closes, only as K → ∞.</p>`;

export const CLASSICS = `<p>These use a new example in each step, output weights of 1 and no constraint on the norms, as in
the on-line theory of Saad and Solla (Physical Review E 52, 1995). Here theory and simulation describe the same process.</p>`;

# Three erf students learn three teachers on-line: a long plateau, and then specialization.
# committee compare examples/main-job.yaml --plot main-job.png
activation: erf
K: 3
eta: 0.5
# R − S is small, but above the noise at these N, so the ODEs predict the escape.
init: { R: 0.025, S: 0, Q: 0.3, C: 0.19 }
time: 260
N: [500, 2000, 8000]
runs: 8

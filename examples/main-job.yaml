# Three erf students learn three teachers on-line: a long plateau, and then specialization.
# committee compare examples/main-job.yaml --plot main-job.png
activation: erf
K: 3
eta: 0.7
# R − S is well above the noise of order 1/√N, so the ODEs predict the escape.
init: { R: 0.1, S: 0, Q: 0.5, C: 0 }
time: 260
N: [250, 1000, 4000]
runs: 10

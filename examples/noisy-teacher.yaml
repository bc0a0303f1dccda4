# Two students learn from three correlated teachers, with label noise and weight decay.
#   committee dynamics examples/noisy-teacher.yaml --plot noisy-teacher.png
K: 2
M: 3
T: { diagonal: 1, offDiagonal: 0.3 }
eta: 0.7
noise: 0.2
weightDecay: 0.002
time: 500

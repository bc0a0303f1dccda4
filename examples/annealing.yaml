# Under label noise a constant rate ends at a floor. With η = η_0/t and η_0 large enough, ε_g falls as 1/t for ever.
# A rate that falls faster freezes the student short of the teacher.
#   committee sweep dynamics examples/annealing.yaml --x time --y epsilon --plot annealing.png
K: 2
eta: [1, "min(1, 100/t)", "min(1, (100/t)^2)"]
noise: 0.2
init: { R: 0.02, S: 0, Q: 0.5, C: 0 }
times: 10:1e6:x1.1

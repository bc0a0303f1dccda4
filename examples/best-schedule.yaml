# The best learning rate (Saad and Rattray, 1997): high while the students specialize, and then falling to cool the noise.
# No constant rate can do both.
#   committee schedule examples/best-schedule.yaml --plot best-schedule.png
K: 3
noise: 0.1
init: { R: 0.01, S: 0, Q: 0.5, C: 0 }
time: 350

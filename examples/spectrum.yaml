# A broad input spectrum shortens the plateau (Yoshida and Okada, 2019). The eigenvalues fall as a power law with a mean
# of 1, so the plateau keeps its height. The large ones speed up the escape, and the small ones slow down the end.
#   committee sweep dynamics examples/spectrum.yaml --x time --y epsilon --plot spectrum.png
K: 2
eta: 0.1
spectrum: { exponent: [0, 0.5, 1], count: 100 }
init: { R: 1.0e-6, S: 0, Q: 0.5, C: 0 }
time: 3000

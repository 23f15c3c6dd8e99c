"""Prints the polynomial coefficients of Exponentials.cpp and Trigonometry.cpp. Needs mpmath.

Each is a near-minimax fit: least squares at Chebyshev nodes, reweighted by the error (Lawson).
"""

import struct

from mpmath import cos, erf, erfc, log, lu_solve, matrix, mp, mpf, pi, sin, sqrt, tanh

mp.dps = 40
NODES = 60


def fit(name, function, weight, low, high, terms):
    middle, radius = mpf(low + high) / 2, mpf(high - low) / 2
    xs = [middle + radius * cos(pi * (i + 0.5) / NODES) for i in range(NODES)]
    powers = matrix([[weight(x) * x**k for k in range(terms)] for x in xs])
    wanted = matrix([weight(x) * function(x) for x in xs])
    emphasis = [1] * NODES
    for _ in range(12):
        weighted = matrix([[emphasis[i] * powers[i, k] for i in range(NODES)] for k in range(terms)])
        coefficients = lu_solve(weighted * powers, weighted * wanted)
        errors = [abs(error) for error in powers * coefficients - wanted]
        emphasis = [old * error / max(errors) for old, error in zip(emphasis, errors)]
    floats = ["%.9gF" % struct.unpack("f", struct.pack("f", c))[0] for c in coefficients]
    print(f"{name} (error 2^{float(log(max(errors), 2)):.1f}): {', '.join(floats)}")


def odd_tail(function):
    """P such that function(x) = x + x^3 P(x^2)."""
    return lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z


def identity(x):
    return x


fit("log", lambda f: (log(1 + f) - f) / f**2, abs, sqrt(0.5) - 1, sqrt(2) - 1, 9)
fit("pow", lambda z: odd_tail(mp.atanh)(z) * 2 / log(2), identity, 0, 0.0295, 4)
fit("tanh", odd_tail(tanh), identity, 0, 1, 7)
fit("erf below 1", lambda z: erf(sqrt(z)) / sqrt(z) - 1, lambda z: 1, 0, 1, 7)
fit("erf from 1", lambda t: log(erfc(t + 1), 2), lambda t: erfc(t + 1), 0, 3, 7)
fit("sin", odd_tail(sin), identity, 0, 0.63, 3)
fit("cos", lambda z: (cos(sqrt(z)) - 1) / z, identity, 0, 0.63, 4)

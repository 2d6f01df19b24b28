"""A formula and typed columns become a Design.

patsy expands the formula's operators and decides how each term is coded. It never evaluates anything: names are
replaced before it sees them (`tokens`), and each factor is translated into a tree of arithmetic (`bind`) that this
package computes (`expression`). So a formula cannot run code, and a fitted model can be written as JSON.
"""

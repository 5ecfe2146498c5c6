"""The AnnData contract of docs/data-contract.md. No other code spells its keys."""

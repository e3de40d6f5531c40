"""What may leave the app: nothing from columns that the model does not use."""

"""What every network shares: the training loop, the device, stored weights and the pretrained encoder."""

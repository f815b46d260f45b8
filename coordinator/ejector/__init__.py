"""The ejector controller: decisions to a PLC over Modbus TCP, and its triggers back."""

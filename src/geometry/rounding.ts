/** Three decimals, as messages and labels show a figure. Never a negative zero. */
export const toThousandths = (value: number): number => Number(value.toFixed(3)) + 0;

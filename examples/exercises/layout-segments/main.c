long primes[4] = {2, 3, 5, 7};
char sieve[0x2000];

int main(void)
{
    for (int i = 0; i < 4; i++)
        sieve[primes[i]] = 1;
    return sieve[5];
}

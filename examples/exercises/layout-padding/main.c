char grade = 'A';

int main(void)
{
    return grade;
}
